import { toolOf } from "../../calls/call.ts";
import { headlineOf } from "../../calls/display.ts";
import { withEdits } from "../../calls/edit.ts";
import { textField } from "../hold/arguments.ts";
import type { Card } from "../hold/card.ts";
import { changeLines } from "../hold/edited.ts";
import { headlineSpans } from "../hold/headline.ts";
import type { Button } from "../message/button.ts";
import {
  code,
  flatten,
  heading,
  line,
  type Part,
  phrase,
} from "../message/message.ts";
import type { EditDraft } from "./form.ts";

/**
 * Shows an edit as before and after. The edit takes effect only when it is approved here. `id` is
 * the preview's.
 */
export function previewCard(
  id: string,
  { view, edits, reason }: EditDraft,
): Card {
  const { hold, args } = view;
  const { display } = hold;
  const headline = headlineOf(display, withEdits(args, edits));
  const tool = code(toolOf(hold));
  const call = phrase`${tool} from agent ${code(hold.agent)}`;
  const isEdited = edits.length > 0;
  const about = { item: id, view: { name: "details", page: 0 } } as const;
  // Approve comes second, so that a double tap on the form's submit button cannot hit it.
  const buttons: Button[] = [
    { ...about, action: "edit", label: "Edit again" },
    {
      ...about,
      action: "approve",
      label: isEdited ? "Approve as edited" : "Approve unchanged",
    },
  ];
  return {
    notification: "Check your edit",
    tone: "waiting",
    head: flatten<Part>(
      heading("Check your edit: ", headline ? headlineSpans(headline) : tool),
      line(
        "Nothing is approved yet. ",
        isEdited
          ? phrase`This is what you changed in ${call}:`
          : phrase`You changed nothing in ${call}.`,
      ),
      changeLines({ args, display }, edits),
      reason && textField("Your note", reason),
    ),
    args: [],
    claims: [],
    foot: [],
    buttons,
  };
}
