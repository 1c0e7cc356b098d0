import type { types, ViewOutput } from "@slack/bolt";
import { pageOfCard } from "../../src/cards/hold/details.ts";
import type { Button } from "../../src/cards/message/button.ts";
import type { FormField, FormValues } from "../../src/cards/message/form.ts";
import type { Message } from "../../src/cards/message/message.ts";
import type { FormReply, Reply } from "../chat/replies.ts";
import { blocksOf, plain } from "./blocks.ts";

export const FORM_ID = "form";

/** The press that opened a form, which the modal carries until it is submitted. With no `responseUrl`, the reply is shown in the modal. */
interface FormOrigin {
  button: Button;
  responseUrl?: string;
  /** The press was in the Home tab, which is then where a list goes. */
  isFromHome?: boolean;
}

/** Slack refuses a form whose field allows more. */
const MAX_INPUT_LENGTH = 3000;

const KEPT_IF_EMPTY =
  "Left empty, this stays as it was. To empty it, edit the call on the web.";

function inputOf(field: FormField, index: number): types.InputBlock {
  return {
    type: "input",
    block_id: field.name,
    optional: !field.isRequired,
    label: plain(field.label),
    hint: plain(field.hint),
    element: {
      type: "plain_text_input",
      action_id: field.name,
      initial_value: field.value || undefined,
      // Slack does not distinguish an emptied field from an untouched one.
      placeholder: field.value ? plain(KEPT_IF_EMPTY) : undefined,
      multiline: Boolean(field.hasLines),
      max_length: Math.min(field.longest, MAX_INPUT_LENGTH),
      focus_on_load: index === 0,
    },
  };
}

/** Slack shows a card's details one page at a time. */
export function messageOfReply(reply: Reply): Message {
  if (reply.kind === "message") return reply.message;
  const { item, round, view } = reply.from;
  const page = view?.name === "details" ? view.page : 0;
  return pageOfCard(reply.card, page, { item, round });
}

export function modalOf(
  reply: Reply | FormReply,
  place: Omit<FormOrigin, "button"> = {},
): types.ModalView {
  if (reply.kind !== "form") {
    return {
      type: "modal",
      title: plain("Decision Desk"),
      close: plain("Close"),
      blocks: blocksOf(messageOfReply(reply)),
    };
  }
  const { form, button } = reply;
  const origin: FormOrigin = { button, ...place };
  return {
    type: "modal",
    callback_id: FORM_ID,
    private_metadata: JSON.stringify(origin),
    title: plain(form.title),
    submit: plain(form.submit),
    close: plain("Cancel"),
    blocks: form.fields.map(inputOf),
  };
}

export function readSubmission({ private_metadata, state }: ViewOutput) {
  const origin: FormOrigin = JSON.parse(private_metadata);
  const values: FormValues = {};
  for (const [name, inputs] of Object.entries(state.values)) {
    // Slack can send null for a filled-in field that nobody touched, so null must not empty a value.
    const text = inputs[name]?.value;
    if (text) values[name] = text;
  }
  return { ...origin, values };
}
