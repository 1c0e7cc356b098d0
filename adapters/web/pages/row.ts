// The desk's rows, and the bar that answers the selected ones.

import { type DeskRow, rowOf } from "../../../src/cards/desk/row.ts";
import { LABELS } from "../../../src/cards/message/button.ts";
import { type FormValues, formOf } from "../../../src/cards/message/form.ts";
import { brief } from "../../../src/cards/message/message.ts";
import type { FindingItem, Item } from "../../../src/desk/item.ts";
import { isClosedOrDeferred } from "../../../src/findings/finding.ts";
import { ABOUT_TO_EXPIRE } from "../../../src/holds/urgency.ts";
import { type Content, type Html, html } from "../html.ts";
import { batchPath, callPath, type DeskParams, deskPath } from "../paths.ts";
import {
  dialog,
  hiddenFields,
  inputsHtml,
  shortcut,
  type Visit,
} from "./elements.ts";
import {
  buttonHtml,
  FINDING_KEYS,
  optionsHtml,
  questionVersion,
} from "./finding.ts";
import { spansHtml, textHtml, timeHtml } from "./spans.ts";

const LONGEST_TEXT = 200;

/** Every call that waits is under Now, so only these are drawn in its colour. */
const cannotWait = (item: Item) =>
  item.isNow &&
  (item.severity === "P0" ||
    (item.type === "call" && item.timeLeft <= ABOUT_TO_EXPIRE));

function pathOfRow(item: Item, params: DeskParams): string {
  const { id } = item;
  if (item.type === "finding") return deskPath({ ...params, open: id });
  return id === item.batch ? batchPath(id, params) : callPath(id);
}

function statusHtml(visit: Visit, item: Item, row: DeskRow): Content {
  if (item.type === "call" && !item.past) {
    const expiry = timeHtml(visit, item.expiresAt, "relative");
    return html`<span class="status waiting">Approval needed</span> · <span class="expiry">expires ${expiry}</span> · `;
  }
  if (row.status.length > 0)
    return html`<span class="status">${spansHtml(visit, row.status)}</span> · `;
  return (
    item.type === "finding" &&
    item.isQuestion &&
    html`<span class="status asking">Question</span> · `
  );
}

/** Each checkbox has a name of its own, because Back restores checkboxes of one name by position. */
function checkbox({ id, round, title }: FindingItem, isChecked: boolean): Html {
  const label = `Select ${brief(title, LONGEST_TEXT).text}`;
  return html`<label class="select"><input type="checkbox" form="selected" name="seen:${id}:${round}" value="${id}:${round}" aria-label="${label}"${isChecked && html` checked data-typed`}></label>`;
}

export function rowHtml(
  visit: Visit,
  item: Item,
  params: DeskParams,
  isSelected = false,
): Html {
  const { isManager } = visit.viewer ?? {};
  const row = rowOf(item, { maxLength: LONGEST_TEXT, isManager });
  const finding = item.type === "finding" && item;
  const version = finding && questionVersion(finding);
  const current = params.open === item.id && html` aria-current="true"`;
  // A call's row has no buttons: its title opens it.
  const buttons =
    finding &&
    html`<div class="buttons quick">${row.actions.map((button) => buttonHtml(visit, finding, button, "row"))}</div>`;
  return html`<li id="${item.id}" class="row ${item.type}${finding && isClosedOrDeferred(finding.status) && " closed"}${cannotWait(item) && " now"}"${version && html` data-pinned="${version}"`}>
    ${finding && checkbox(finding, isSelected)}
    <span class="severity ${item.severity}" title="Score ${item.score.toFixed(1)}">${item.severity}</span>
    <div class="about">
      <p class="summary"><a class="title${row.titleIsTool && " tool"}" href="${visit.base}${pathOfRow(item, params)}"${current}>${textHtml(row.title)}</a> <span class="snippet">${spansHtml(visit, row.detail)}</span></p>
      <p class="facts">${statusHtml(visit, item, row)}${spansHtml(visit, row.facts)}</p>
    </div>
    ${optionsHtml(visit, row.options)}${buttons}
  </li>`;
}

/** The form that the rows' checkboxes belong to. Its first button is disabled, so that Enter submits nothing. */
export function selectionBar(visit: Visit, refused?: FormValues): Html {
  const buttons = (["resolve", "drop", "defer", "ack"] as const).map(
    (action) => {
      const label = LABELS[action];
      const key = FINDING_KEYS[action];
      const fields = formOf({ action });
      if (!fields)
        return html`<button name="action" value="${action}"${shortcut(key)}>${label}</button>`;
      return dialog({
        id: `${action}-selected`,
        label,
        key,
        title: `${label} the selected findings`,
        content: inputsHtml(fields, refused),
        buttons: html`<button class="filled" name="action" value="${action}">${fields.submit}</button>`,
      });
    },
  );
  return html`<form id="selected" class="notice neutral" method="post" action="${visit.base}/findings">
    ${hiddenFields(visit)}
    <button disabled hidden></button>
    <p><b id="selected-count"></b> selected<span id="selected-page" hidden>: all on this page, and none on the others</span></p>
    <div class="buttons">
      ${buttons}
      <button type="button" id="select-all" class="plain scripted">Select all</button>
      <button type="button" id="select-none" class="plain scripted">Clear</button>
    </div>
  </form>`;
}
