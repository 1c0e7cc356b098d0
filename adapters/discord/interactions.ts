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
import {
  type Button,
  decodeButton,
  encodeButton,
} from "../../src/cards/button.ts";
import { type Card, messageOfCard } from "../../src/cards/card.ts";
import { type Form, formOf } from "../../src/cards/form.ts";
import { buttonRow, line, type Message } from "../../src/cards/message.ts";
import { plainText } from "../../src/cards/plain-text.ts";
import type { ChatActor } from "../../src/team/actor.ts";
import type { Conversation } from "../chat/listener.ts";
import { containerOf, fullness } from "./components.ts";

const ANSWER_ID = "answer";
const WORDS_OPTION = "command";
const FILE_NAME = "call.txt";

/** With subcommands there could be no bare /desk, so the rest is one text, read as on Slack. */
export const DESK_COMMAND: RESTPostAPIChatInputApplicationCommandsJSONBody = {
  name: "desk",
  description: "What needs you, most urgent first",
  contexts: [InteractionContextType.Guild, InteractionContextType.BotDM],
  options: [
    {
      type: ApplicationCommandOptionType.String,
      name: WORDS_OPTION,
      description:
        "all, login, pause [--agent NAME] [--connector NAME] [--block] [--for 1h], resume, help",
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
    components: [
      {
        type: ComponentType.Label,
        label: `${form.label} (optional)`,
        description: form.hint,
        component: {
          type: ComponentType.TextInput,
          custom_id: ANSWER_ID,
          style:
            form.field === "reason"
              ? TextInputStyle.Paragraph
              : TextInputStyle.Short,
          required: false,
          max_length: form.longest,
        },
      },
    ],
  };
}

function bodyOf(message: Message) {
  return { components: [containerOf(message)], allowedMentions: { parse: [] } };
}

/** The whole card in a message if it fits, else in a file above its buttons. */
function wholeBody(card: Card) {
  const whole = messageOfCard(card);
  if (fullness(whole) <= 1) return bodyOf(whole);
  const note = line(
    "The whole call is too long for a message, so it is in this file. Read it to the end.",
  );
  const body = bodyOf({ ...whole, blocks: [note, ...buttonRow(card.buttons)] });
  body.components[0]?.components.splice(1, 0, {
    type: ComponentType.File,
    file: { url: `attachment://${FILE_NAME}` },
  });
  const attachment = Buffer.from(`${plainText(whole.blocks, Date.now())}\n`);
  return { ...body, files: [{ name: FILE_NAME, attachment }] };
}

async function press(
  interaction: ButtonInteraction | ModalMessageModalSubmitInteraction,
  ask: () => ReturnType<Conversation["press"]>,
): Promise<void> {
  // A press whose acknowledgement fails still counts: the card will show what came of it.
  const acknowledged = interaction.deferUpdate();
  const [reply] = await Promise.all([ask(), acknowledged]);
  if (!reply) return;
  if (reply.kind === "message" && reply.replaces) {
    await interaction.editReply({
      ...bodyOf(reply.message),
      flags: MessageFlags.IsComponentsV2,
      attachments: [],
    });
  } else {
    const body =
      reply.kind === "whole" ? wholeBody(reply.card) : bodyOf(reply.message);
    await interaction.followUp({
      ...body,
      flags: MessageFlags.IsComponentsV2 | MessageFlags.Ephemeral,
    });
  }
}

/** Hands a press, a form or /desk to the conversation, acknowledging it without waiting for Redis. */
export async function handleInteraction(
  interaction: Interaction,
  conversation: Conversation,
): Promise<void> {
  const actor: ChatActor = { surface: "discord", chatId: interaction.user.id };
  if (interaction.isChatInputCommand()) {
    const [message] = await Promise.all([
      conversation.command(
        actor,
        interaction.options.getString(WORDS_OPTION) ?? "",
      ),
      interaction.deferReply({ flags: MessageFlags.Ephemeral }),
    ]);
    await interaction.editReply({
      ...bodyOf(message),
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
    if (form) await interaction.showModal(modalOf(form, button));
    else await press(interaction, () => conversation.press(actor, button));
  } else if (interaction.isModalSubmit() && interaction.isFromMessage()) {
    const typed = interaction.fields.getTextInputValue(ANSWER_ID);
    await press(interaction, () => conversation.press(actor, button, typed));
  }
}
