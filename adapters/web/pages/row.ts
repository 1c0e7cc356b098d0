import { LABELS } from "../../../src/cards/button.ts";
import { formOf } from "../../../src/cards/form.ts";
import {
  code,
  joined,
  type Span,
  time,
  untrusted,
} from "../../../src/cards/message.ts";
import { takesAnswer } from "../../../src/cards/question.ts";
import type { CallItem, FindingItem, Item } from "../../../src/desk/item.ts";
import {
  type FindingAction,
  isPutAway,
} from "../../../src/findings/finding.ts";
import { optionKey } from "../../../src/findings/question.ts";
import { visible } from "../../../src/text/visible.ts";
import { type Content, type Html, html } from "../html.ts";
import { denyAll } from "./batch.ts";
import { dialog, dialogButtons, form, type Visit } from "./frame.ts";
import { inputsHtml } from "./inputs.ts";
import { spansHtml } from "./spans.ts";

/** Longer details are folded, so that one finding does not push the rest off the screen. */
const LONGEST_OPEN_DETAIL = 280;

/** The view that a press comes back to. */
export type Place = { all?: "1"; page?: number };

function facts(visit: Visit, item: Item, more: Span[][]): Content {
  return spansHtml(visit, joined([[untrusted(item.why)], ...more], " · "));
}

function callRow(visit: Visit, item: CallItem): Html {
  const isBatch = item.id === item.batch;
  const link = `${visit.base}/${isBatch ? "batches" : "calls"}/${encodeURIComponent(item.id)}`;
  const more = [["from ", untrusted(item.agent)]];
  const { headline, tool } = item;
  const preview = headline ? tool : item.preview;
  return html`
    <h2 class="${headline ? "title" : "title tool"}">${spansHtml(visit, [untrusted(headline ?? tool)])}</h2>
    ${preview && html`<p class="detail">${spansHtml(visit, [untrusted(preview)])}</p>`}
    <p class="quiet"><span class="status waiting">Approval needed</span> · ${facts(visit, item, more)}</p>
    <div class="buttons"><a class="button filled" href="${link}">${isBatch ? LABELS.review : LABELS.open}</a></div>`;
}

export function actionButton(
  visit: Visit,
  item: FindingItem,
  action: FindingAction,
  place: Place,
): Html {
  const path = `/findings/${encodeURIComponent(item.id)}`;
  const fields = { action, round: item.round, ...place };
  const shown = item.isQuestion && action === "resolve" ? "answer" : action;
  const label = LABELS[shown];
  const question = formOf({ action: shown, item: item.id });
  if (!question)
    return form(visit, path, fields, html`<button>${label}</button>`);
  const id = `${action}-${item.id}`;
  const content = html`<div class="fields">
    <h2>${question.title}</h2>
    <p>${spansHtml(visit, [untrusted(item.title)])}</p>
    ${inputsHtml(question)}
    ${dialogButtons(id, question.submit)}
  </div>`;
  return dialog(id, label, question.title, form(visit, path, fields, content));
}

function optionButtons(visit: Visit, item: FindingItem, place: Place): Content {
  if (!item.options || !takesAnswer(item)) return undefined;
  const path = `/findings/${encodeURIComponent(item.id)}`;
  // By key, since a browser would rewrite the line breaks in an option's text.
  const buttons = item.options.map((option) =>
    form(
      visit,
      path,
      {
        action: "resolve",
        option: optionKey(option),
        round: item.round,
        ...place,
      },
      html`<button class="filled option">${spansHtml(visit, [untrusted(option)])}</button>`,
    ),
  );
  return html`<div class="buttons">${buttons}</div>`;
}

function detailHtml(detail: string | undefined): Content {
  if (!detail) return undefined;
  const text = html`<p class="detail" dir="auto">${visible(detail.replaceAll("\r\n", "\n"))}</p>`;
  const isShort =
    detail.length <= LONGEST_OPEN_DETAIL && detail.split("\n").length <= 4;
  return isShort
    ? text
    : html`<details><summary class="quiet">Details</summary>${text}</details>`;
}

export function statusSpans({ status, deferredUntil }: FindingItem): Span[] {
  const word = status.replace(/^./, (first) => first.toUpperCase());
  return status === "deferred" && deferredUntil
    ? [`${word} until `, time(deferredUntil)]
    : [word];
}

/** For an agent at its max_open. */
function brakes(
  visit: Visit,
  { id, agent }: FindingItem,
  place: Place,
): Content {
  if (!agent) return undefined;
  const fields = { item: id, ...place };
  return [
    form(
      visit,
      "/full/pause",
      fields,
      html`<button class="filled">${LABELS.pause}</button>`,
    ),
    denyAll(visit, id, `all that ${agent} waits for`, "/full/deny", fields),
  ];
}

function findingRow(visit: Visit, item: FindingItem, place: Place): Html {
  const { note } = item;
  const hasLines = note?.includes("\n");
  const more = [
    ["from ", untrusted(item.source)],
    item.choice ? ["chosen: ", untrusted(item.choice)] : [],
    note && !hasLines ? ["note: ", untrusted(note)] : [],
  ];
  const badge =
    isPutAway(item.status) &&
    html`<span class="status neutral">${spansHtml(visit, statusSpans(item))}</span> · `;
  const resume =
    item.pause &&
    visit.viewer?.isManager &&
    form(
      visit,
      "/resume",
      { pause: item.pause, ...place },
      html`<button class="filled">${LABELS.resume}</button>`,
    );
  return html`
    <h2 class="title">${spansHtml(visit, [untrusted(item.title)])}</h2>
    ${detailHtml(item.detail)}
    ${item.url && html`<p class="quiet">${spansHtml(visit, [code(item.url)])}</p>`}
    <p class="quiet">${badge}${facts(visit, item, more)}</p>
    ${hasLines && html`<p class="detail" dir="auto">${visible(`Note: ${note}`)}</p>`}
    ${optionButtons(visit, item, place)}
    <div class="buttons">${resume}${brakes(visit, item, place)}${item.actions.map((action) => actionButton(visit, item, action, place))}</div>`;
}

export function rowHtml(visit: Visit, item: Item, place: Place): Html {
  const closed = item.type === "finding" && isPutAway(item.status);
  return html`<li class="row ${item.type}${closed && " closed"}">
    <span class="severity ${item.severity}" title="Score ${item.score.toFixed(1)}">${item.severity}</span>
    <div class="about">${item.type === "call" ? callRow(visit, item) : findingRow(visit, item, place)}</div>
  </li>`;
}
