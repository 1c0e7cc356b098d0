import {
  ApplicationCommandOptionType,
  type ButtonInteraction,
  ComponentType,
  type Interaction,
  InteractionContextType,
  MessageFlags,
  type APIModalInteractionResponseCallbackData as Modal,
  type ModalMessageModalSubmitInteraction,
  type RESTPostAPIChatInputApplicationCommandsJSONBody,
  TextInputStyle,
} from "discord.js";
import { type Card, messageOfCard } from "../../src/cards/hold/card.ts";
import { decodeButton, encodeButton } from "../../src/cards/message/button.ts";
import type { FormValues } from "../../src/cards/message/form.ts";
import type { Message } from "../../src/cards/message/message.ts";
import type { ChatActor } from "../../src/team/actor.ts";
import { waitBriefly } from "../chat/listener.ts";
import {
  type Conversation,
  cardAsFile,
  type FormReply,
  type Reply,
  respond,
  textReply,
} from "../chat/replies.ts";
import { toPlatformError } from "./api.ts";
import { containerOf, fullness } from "./components.ts";

const WORDS_OPTION = "command";
const NOT_SHOWN = textReply(
  "Discord would not show the answer. To see how things stand, open the web page with /desk login.",
);
const NOT_OPENED = textReply(
  "The form was not ready in time, and nothing was changed. Press Edit again.",
);

type Press = ButtonInteraction | ModalMessageModalSubmitInteraction;

/** Subcommands would rule out a bare /desk, so the words after it are one text option. */
export const DESK_COMMAND: RESTPostAPIChatInputApplicationCommandsJSONBody = {
  name: "desk",
  description: "What needs you, most urgent first",
  contexts: [InteractionContextType.Guild, InteractionContextType.BotDM],
  options: [
    {
      type: ApplicationCommandOptionType.String,
      name: WORDS_OPTION,
      description:
        "all, find WORDS, away [DAY], back, grants, login, pause [--agent NAME] [--for 1h], resume, help",
    },
  ],
};

function modalOf({ form, button }: FormReply): Modal {
  return {
    custom_id: encodeButton(button),
    title: form.title,
    components: form.fields.map((field) => ({
      type: ComponentType.Label,
      // A field that starts filled in is not marked optional, which would invite emptying it.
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
  return {
    components: [containerOf(message)],
    allowedMentions: { parse: [] },
    flags: MessageFlags.IsComponentsV2 as const,
  };
}

function fileBody(card: Card) {
  const { name, content, message } = cardAsFile(card);
  const body = bodyOf(message);
  // The file goes between the text and the buttons.
  body.components[0]?.components.splice(1, 0, {
    type: ComponentType.File,
    file: { url: `attachment://${name}` },
  });
  return { ...body, files: [{ name, attachment: content }] };
}

function sendEphemeral(press: Press, body: ReturnType<typeof bodyOf>) {
  const flags = body.flags | MessageFlags.Ephemeral;
  return press.followUp({ ...body, flags });
}

async function sendDetails(press: Press, card: Card) {
  const message = messageOfCard(card);
  if (fullness(message) > 1) return sendEphemeral(press, fileBody(card));
  return sendEphemeral(press, bodyOf(message)).catch((error) => {
    // Discord blocks messages with harmful links, and such a call most needs to be read.
    if (toPlatformError(error).kind !== "content") throw error;
    return sendEphemeral(press, fileBody(card));
  });
}

async function send(press: Press, reply: Reply | FormReply): Promise<unknown> {
  if (reply.kind === "form") return send(press, NOT_OPENED);
  if (reply.kind === "details") return sendDetails(press, reply.card);
  const body = bodyOf(reply.message);
  if (!reply.replaces) return sendEphemeral(press, body);
  return press.editReply({ ...body, content: null, attachments: [] });
}

/** A press counts even if it cannot be acknowledged. Its card then shows the result. */
function answerPress(
  press: Press,
  pending: Promise<Reply | FormReply | undefined>,
) {
  const show = (reply: Reply | FormReply) =>
    send(press, reply).catch(async (error) => {
      await send(press, NOT_SHOWN);
      throw error;
    });
  return respond(pending, {
    async acknowledge(reply) {
      // A modal can only be the first response to a press.
      if (reply?.kind === "form" && press.isButton())
        return press.showModal(modalOf(reply));
      await press.deferUpdate();
      return reply && show(reply);
    },
    followUp: show,
  });
}

/** Passes a press, a form or /desk to the conversation, and shows its reply. */
export async function handleInteraction(
  interaction: Interaction,
  conversation: Conversation,
): Promise<void> {
  const actor: ChatActor = { surface: "discord", chatId: interaction.user.id };
  if (interaction.isChatInputCommand()) {
    const words = interaction.options.getString(WORDS_OPTION) ?? "";
    const pending = conversation.command(actor, words);
    await waitBriefly(pending);
    // Discord shows that the bot is thinking until the reply comes.
    await interaction.deferReply({ flags: MessageFlags.Ephemeral });
    await interaction.editReply(bodyOf((await pending).message));
    return;
  }
  const button =
    "customId" in interaction && decodeButton(interaction.customId);
  if (!button) return;
  if (interaction.isButton()) {
    await answerPress(interaction, conversation.press(actor, button));
  } else if (interaction.isModalSubmit() && interaction.isFromMessage()) {
    const { fields } = interaction;
    const values: FormValues = {};
    for (const name of fields.fields.keys())
      values[name] = fields.getTextInputValue(name);
    await answerPress(interaction, conversation.submit(actor, button, values));
  }
}
