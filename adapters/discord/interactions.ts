import {
  type APIModalInteractionResponseCallbackData,
  ApplicationCommandOptionType,
  type ButtonInteraction,
  ComponentType,
  type Interaction,
  InteractionContextType,
  MessageFlags,
  type ModalMessageModalSubmitInteraction,
  type RESTPostAPIChatInputApplicationCommandsJSONBody,
  TextInputStyle,
} from "discord.js";
import { type Card, messageOfCard } from "../../src/cards/hold/card.ts";
import {
  type Button,
  decodeButton,
  encodeButton,
} from "../../src/cards/message/button.ts";
import { type Form, formOf } from "../../src/cards/message/form.ts";
import {
  buttonRow,
  line,
  type Message,
} from "../../src/cards/message/message.ts";
import { plainText } from "../../src/cards/message/plain-text.ts";
import { replyMessage } from "../../src/cards/replies.ts";
import type { ChatActor } from "../../src/team/actor.ts";
import { endsInTime, UNCONFIRMED } from "../chat/acknowledging.ts";
import type { Conversation, Reply } from "../chat/listener.ts";
import { containerOf, fullness } from "./components.ts";
import { deliveryError } from "./rest.ts";

const WORDS_OPTION = "command";
const FILE_NAME = "call.txt";
const NOT_SHOWN = replyMessage(
  line(
    "Discord would not show the answer. To see how things stand, open the web page with /desk login.",
  ),
);

const NOT_OPENED = replyMessage(
  line(
    "The form was not ready in time, and nothing was changed. Press Edit again.",
  ),
);

type Press = ButtonInteraction | ModalMessageModalSubmitInteraction;

/** With subcommands there could be no bare /desk, so the rest is one text, read as on any platform. */
export const DESK_COMMAND: RESTPostAPIChatInputApplicationCommandsJSONBody = {
  name: "desk",
  description: "What needs you, most urgent first",
  contexts: [InteractionContextType.Guild, InteractionContextType.BotDM],
  options: [
    {
      type: ApplicationCommandOptionType.String,
      name: WORDS_OPTION,
      description:
        "all, grants, login, pause [--agent NAME] [--connector NAME] [--block] [--for 1h], resume, help",
    },
  ],
};

function modalOf(
  form: Form,
  button: Button,
): APIModalInteractionResponseCallbackData {
  return {
    custom_id: encodeButton(button),
    title: form.title,
    components: form.fields.map((field) => ({
      type: ComponentType.Label,
      // A field that comes filled in is not one to leave empty.
      label:
        field.isRequired || field.value !== undefined
          ? field.label
          : `${field.label} (optional)`,
      description: field.hint,
      component: {
        type: ComponentType.TextInput,
        custom_id: field.name,
        style: field.hasLines ? TextInputStyle.Paragraph : TextInputStyle.Short,
        value: field.value || undefined,
        required: Boolean(field.isRequired),
        max_length: field.longest,
      },
    })),
  };
}

function bodyOf(message: Message) {
  return { components: [containerOf(message)], allowedMentions: { parse: [] } };
}

/** The whole card in a file above its buttons. */
function fileBody(card: Card) {
  const message = messageOfCard(card);
  const words = line(
    "The whole call cannot go in a message, so it is in this file. Read it to the end.",
  );
  const body = bodyOf({
    ...message,
    blocks: [words, ...buttonRow(card.buttons)],
  });
  body.components[0]?.components.splice(1, 0, {
    type: ComponentType.File,
    file: { url: `attachment://${FILE_NAME}` },
  });
  const attachment = Buffer.from(`${plainText(message.blocks, Date.now())}\n`);
  return { ...body, files: [{ name: FILE_NAME, attachment }] };
}

async function tell(interaction: Press, body: ReturnType<typeof bodyOf>) {
  await interaction.followUp({
    ...body,
    flags: MessageFlags.IsComponentsV2 | MessageFlags.Ephemeral,
  });
}

async function showDetails(interaction: Press, card: Card): Promise<void> {
  const message = messageOfCard(card);
  if (fullness(message) > 1) return tell(interaction, fileBody(card));
  await tell(interaction, bodyOf(message)).catch((error) => {
    // A call with a link that Discord blocks is one that most needs reading.
    if (deliveryError(error).kind !== "content") throw error;
    return tell(interaction, fileBody(card));
  });
}

async function show(interaction: Press, reply: Reply): Promise<void> {
  if (reply.kind === "details") return showDetails(interaction, reply.card);
  if (!reply.replaces) return tell(interaction, bodyOf(reply.message));
  await interaction.editReply({
    ...bodyOf(reply.message),
    content: null,
    flags: MessageFlags.IsComponentsV2,
    attachments: [],
  });
}

/** A press whose acknowledgement fails still counts: the card will show what came of it. */
async function press(
  interaction: Press,
  coming: Promise<Reply | undefined>,
): Promise<void> {
  const isDone = await endsInTime(coming);
  await interaction.deferUpdate();
  // Without this notice the answer is still worth sending.
  if (!isDone) await tell(interaction, bodyOf(UNCONFIRMED)).catch(() => {});
  const reply = await coming;
  if (!reply) return;
  await show(interaction, reply).catch(async (error) => {
    await tell(interaction, bodyOf(NOT_SHOWN));
    throw error;
  });
}

async function openEdit(
  interaction: ButtonInteraction,
  button: Button,
  coming: Promise<Form | Message>,
): Promise<void> {
  const found = (await endsInTime(coming)) ? await coming : NOT_OPENED;
  if ("fields" in found)
    return void (await interaction.showModal(modalOf(found, button)));
  await interaction.deferUpdate();
  await tell(interaction, bodyOf(found));
}

/** Hands a press, a form or /desk to the conversation. */
export async function handleInteraction(
  interaction: Interaction,
  conversation: Conversation,
): Promise<void> {
  const actor: ChatActor = { surface: "discord", chatId: interaction.user.id };
  if (interaction.isChatInputCommand()) {
    const words = interaction.options.getString(WORDS_OPTION) ?? "";
    const coming = conversation.command(actor, words);
    await endsInTime(coming);
    // Discord shows that the bot is thinking until the answer comes.
    await interaction.deferReply({ flags: MessageFlags.Ephemeral });
    await interaction.editReply({
      ...bodyOf(await coming),
      flags: MessageFlags.IsComponentsV2,
    });
    return;
  }
  const button =
    "customId" in interaction && decodeButton(interaction.customId);
  if (!button) return;
  if (interaction.isButton()) {
    const form = formOf(button);
    // A form must be the first response, so nothing is deferred before it.
    if (button.action === "edit")
      await openEdit(interaction, button, conversation.formFor(actor, button));
    else if (form) await interaction.showModal(modalOf(form, button));
    else await press(interaction, conversation.press(actor, button));
  } else if (interaction.isModalSubmit() && interaction.isFromMessage()) {
    const { fields } = interaction;
    const typed = Object.fromEntries(
      [...fields.fields.keys()].map((name) => [
        name,
        fields.getTextInputValue(name),
      ]),
    );
    await press(interaction, conversation.press(actor, button, typed));
  }
}
