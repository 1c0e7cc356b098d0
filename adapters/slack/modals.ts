import type { types } from "@slack/bolt";
import type { Button } from "../../src/cards/message/button.ts";
import type { Form, FormField } from "../../src/cards/message/form.ts";
import { line, type Message } from "../../src/cards/message/message.ts";
import { blocksOf, plain } from "./blocks.ts";

export const FORM_ID = "form";

/** What a form keeps of the press that opened it. With no `responseUrl`, the answer is shown in the modal. */
export interface FormOrigin {
  button: Button;
  responseUrl?: string;
}

/** Slack refuses a form whose field allows more. */
const LONGEST_INPUT = 3000;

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
      // Slack does not tell an emptied field from an untouched one.
      placeholder: field.value ? plain(KEPT_IF_EMPTY) : undefined,
      multiline: Boolean(field.hasLines),
      max_length: Math.min(field.longest, LONGEST_INPUT),
      focus_on_load: index === 0,
    },
  };
}

export function formModal(form: Form, origin: FormOrigin): types.ModalView {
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

export function messageModal(message: Message): types.ModalView {
  return {
    type: "modal",
    title: plain("Decision Desk"),
    close: plain("Close"),
    blocks: blocksOf(message),
  };
}

export function waitingModal(): types.ModalView {
  return messageModal({
    notification: "",
    tone: "neutral",
    blocks: [line("One moment…")],
  });
}
