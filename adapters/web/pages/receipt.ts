// What a press did, with its Undo button.
import { LABELS } from "../../../src/cards/message/button.ts";
import type { Line } from "../../../src/cards/message/message.ts";
import type { Receipt } from "../../../src/operations/desk/receipt.ts";
import { type Html, html } from "../html.ts";
import { form, link, notice, type Visit } from "./elements.ts";
import { messagePage } from "./frame.ts";
import { blocksHtml, spansHtml } from "./spans.ts";

interface ReceiptView {
  receipt: Receipt;
  canUndo: boolean;
  /** The item to open after Undo. */
  next?: string;
}

function undoButton(visit: Visit, { receipt, next }: ReceiptView): Html {
  const button = html`<button data-key="u">${LABELS.undo}</button>`;
  return form(visit, "/undo", { receipt: receipt.id, next }, button);
}

const DISMISS = html`<button type="button" id="dismiss" class="plain scripted" aria-label="Dismiss">✕</button>`;

const wordsOf = (visit: Visit, lines: Line[]) =>
  lines.map(({ spans }, index) => [
    index > 0 && html`<br>`,
    spansHtml(visit, spans),
  ]);

export function confirmationNotice(visit: Visit, lines: Line[]): Html {
  return notice("good", wordsOf(visit, lines), DISMISS);
}

export function receiptNotice(visit: Visit, view: ReceiptView): Html {
  const { lines, undoings } = view.receipt;
  const didSome = undoings.length > 0;
  const tooLate = didSome && html`<span class="quiet">Too late to undo</span>`;
  const buttons = html`<div class="buttons">
    ${view.canUndo ? undoButton(visit, view) : tooLate}
    ${DISMISS}
  </div>`;
  return notice(didSome ? "good" : "bad", wordsOf(visit, lines), buttons);
}

/** For a press on a batch's own page. It shows no calls, so that a second press approves nothing. */
export function receiptPage(
  visit: Visit,
  view: ReceiptView,
  batchPath: string,
) {
  const content = html`<div class="fields" role="status">${blocksHtml(visit, view.receipt.lines)}${view.canUndo && undoButton(visit, view)}</div>
    <p>${link(visit, batchPath, "See the batch")} · ${link(visit, "/", "Your desk")}</p>`;
  return messagePage({ ...visit, address: batchPath }, "Your answer", content);
}
