import type { types } from "@slack/bolt";
import { type Button, LABELS } from "../../src/cards/button.ts";
import type { Form } from "../../src/cards/form.ts";
import { line, type Message } from "../../src/cards/message.ts";
import { blocksOf, plain } from "./blocks.ts";

export const FORM_ID = "form";
export const ANSWER_ID = "answer";

/** What a form keeps of the press that opened it. With no `responseUrl`, the press was in a modal. */
export interface FormOrigin {
  button: Button;
  responseUrl?: string;
}

/** Slack refuses a form whose field allows more. */
const LONGEST_INPUT = 3000;

export function formModal(form: Form, origin: FormOrigin): types.ModalView {
  return {
    type: "modal",
    callback_id: FORM_ID,
    private_metadata: JSON.stringify(origin),
    title: plain(form.title),
    submit: plain(LABELS[origin.button.action]),
    close: plain("Cancel"),
    blocks: [
      {
        type: "input",
        block_id: ANSWER_ID,
        optional: true,
        label: plain(form.label),
        hint: plain(form.hint),
        element: {
          type: "plain_text_input",
          action_id: ANSWER_ID,
          multiline: form.field === "reason",
          max_length: Math.min(form.longest, LONGEST_INPUT),
          focus_on_load: true,
        },
      },
    ],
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
