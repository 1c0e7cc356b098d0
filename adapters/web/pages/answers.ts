// What stands at the foot of the desk: the bar that answers several findings, and what an answer did.
import { LABELS } from "../../../src/cards/message/button.ts";
import { type FormValues, formOf } from "../../../src/cards/message/form.ts";
import type { Receipt } from "../../../src/operations/desk/receipt.ts";
import { type Content, type Html, html } from "../html.ts";
import { dialog, form, notice, type Visit } from "./frame.ts";
import { inputsHtml } from "./inputs.ts";
import { spansHtml } from "./spans.ts";

function askFirst(
  action: "resolve" | "defer",
  key: string,
  typed?: FormValues,
): Content {
  const question = formOf({ action, item: "" });
  if (!question) return undefined;
  const id = `${action}-selected`;
  const title = `${LABELS[action]} the selected findings`;
  const content = html`<div class="fields">
    <h2>${title}</h2>
    ${inputsHtml(question, typed)}
    <div class="buttons">
      <button class="filled" name="action" value="${action}">${question.submit}</button>
      <button type="button" class="plain" popovertarget="${id}" popovertargetaction="hide">Cancel</button>
    </div>
  </div>`;
  return dialog(id, LABELS[action], title, content, "", key);
}

/** The rows' boxes belong to it. Its first button is disabled, so that Enter on a box answers nothing. */
export function selectionBar(visit: Visit, typed?: FormValues): Html {
  return html`<form id="selected" class="notice neutral" method="post" action="${visit.base}/findings">
    <input type="hidden" name="_csrf" value="${visit.csrf}">
    <input type="hidden" name="desk" value="${visit.carried?.desk}">
    <button disabled hidden></button>
    <p><b id="selected-count"></b> selected</p>
    <div class="buttons">
      ${askFirst("resolve", "e", typed)}
      <button name="action" value="drop" data-key="#">${LABELS.drop}</button>
      ${askFirst("defer", "s", typed)}
      <button name="action" value="ack" data-key="c">${LABELS.ack}</button>
      <button type="button" id="select-all" class="plain scripted">Select all</button>
      <button type="button" id="select-none" class="plain scripted">Clear</button>
    </div>
  </form>`;
}

export function undoButton(visit: Visit, { id }: Receipt, next?: string): Html {
  const button = html`<button data-key="u">${LABELS.undo}</button>`;
  return form(visit, "/undo", { receipt: id, next }, button);
}

export function receiptNotice(
  visit: Visit,
  receipt: Receipt,
  canUndo: boolean,
  next?: string,
): Html {
  const words = receipt.lines.map(({ spans }, at) => [
    at > 0 && html`<br>`,
    spansHtml(visit, spans),
  ]);
  const didSome = receipt.undoings.length > 0;
  const buttons = html`<div class="buttons">
    ${canUndo ? undoButton(visit, receipt, next) : didSome && html`<span class="quiet">Too late to undo</span>`}
    <button type="button" id="dismiss" class="plain scripted" aria-label="Dismiss">✕</button>
  </div>`;
  return notice(didSome ? "good" : "bad", words, buttons);
}
