import { answerSpans, takesAnswer } from "../../../src/cards/desk/row.ts";
import { LABELS } from "../../../src/cards/message/button.ts";
import { type FormValues, formOf } from "../../../src/cards/message/form.ts";
import { code, time, untrusted } from "../../../src/cards/message/message.ts";
import { timedDetail } from "../../../src/cards/message/own-times.ts";
import type { FindingItem } from "../../../src/desk/item.ts";
import type { FindingAction } from "../../../src/findings/finding.ts";
import { optionKey } from "../../../src/findings/question.ts";
import { shortHash } from "../../../src/text/hash.ts";
import { visible } from "../../../src/text/visible.ts";
import { type Content, type Html, html } from "../html.ts";
import { denyAll } from "./batch.ts";
import { dialog, dialogButtons, form, type Visit } from "./frame.ts";
import { liveCard } from "./hold.ts";
import { inputsHtml } from "./inputs.ts";
import { spansHtml } from "./spans.ts";

/** A refused answer, to be tried again. */
export interface Retry {
  action: FindingAction;
  typed: FormValues;
}

const KEYS: Partial<Record<FindingAction, string>> = {
  resolve: "e",
  defer: "s",
  ack: "c",
  drop: "#",
};

const shownAs = ({ isQuestion }: FindingItem, action: FindingAction) =>
  isQuestion && action === "resolve" ? "answer" : action;
const questionFor = (item: FindingItem, action: FindingAction) =>
  formOf({ action: shownAs(item, action), item: item.id });

/** Stands for the words that an answer would be to. A page does not exchange them under the person. */
export function pinOf(item: FindingItem): string | undefined {
  if (!takesAnswer(item)) return undefined;
  const { title, detail, url, options } = item;
  return shortHash(JSON.stringify([title, detail, url, options]));
}

function answerForm(
  visit: Visit,
  { id, round }: FindingItem,
  fields: FormValues,
  content: Content,
): Html {
  return form(
    visit,
    `/findings/${encodeURIComponent(id)}`,
    { ...fields, round },
    content,
  );
}

function actionButton(
  visit: Visit,
  item: FindingItem,
  action: FindingAction,
  where: "row" | "card",
): Html {
  const label = LABELS[shownAs(item, action)];
  const key = where === "card" ? KEYS[action] : undefined;
  const question = questionFor(item, action);
  if (!question) {
    const button = html`<button${key && html` data-key="${key}"`}>${label}</button>`;
    return answerForm(visit, item, { action }, button);
  }
  const id = `${where}-${action}-${item.id}`;
  const content = html`<div class="fields">
    <h2>${question.title}</h2>
    <p>${spansHtml(visit, [untrusted(item.title)])}</p>
    ${inputsHtml(question)}
    ${dialogButtons(id, question.submit)}
  </div>`;
  const isMain = where === "card" && action === "resolve" && !item.options;
  const asked = answerForm(visit, item, { action }, content);
  return dialog(id, label, question.title, asked, isMain ? "filled" : "", key);
}

export function optionButtons(visit: Visit, item: FindingItem): Content {
  if (!item.options || !takesAnswer(item)) return undefined;
  // By key, since a browser would rewrite the line breaks in an option's text.
  const buttons = item.options.map((option) =>
    answerForm(
      visit,
      item,
      { action: "resolve", option: optionKey(option) },
      html`<button class="filled option">${spansHtml(visit, [untrusted(option)])}</button>`,
    ),
  );
  return html`<div class="buttons options">${buttons}</div>`;
}

export function findingButtons(
  visit: Visit,
  item: FindingItem,
  where: "row" | "card",
): Content {
  const { id, agent, pause } = item;
  const filled = (label: string) =>
    html`<button class="filled">${label}</button>`;
  return [
    pause &&
      visit.viewer?.isManager &&
      form(
        visit,
        "/resume",
        { pause, here: visit.address },
        filled(LABELS.resume),
      ),
    // For an agent at its max_open.
    agent && [
      form(visit, "/full/pause", { item: id }, filled(LABELS.pause)),
      denyAll(
        visit,
        `${where}-${id}`,
        `all that ${agent} waits for`,
        "/full/deny",
        { item: id },
      ),
    ],
    item.actions.map((action) => actionButton(visit, item, action, where)),
  ];
}

function retryForm(visit: Visit, item: FindingItem, retry?: Retry): Content {
  const question = retry && questionFor(item, retry.action);
  if (!question) return undefined;
  const content = html`<div class="fields" id="retry">
    ${inputsHtml(question, retry.typed)}
    <div class="buttons"><button class="filled">${question.submit}</button><a class="button" href="${visit.base}${visit.address}">Cancel</a></div>
  </div>`;
  return answerForm(visit, item, { action: retry.action }, content);
}

function textSection(title: string, text: string | undefined): Content {
  if (!text) return undefined;
  return html`<section><h2>${title}</h2><p class="detail" dir="auto">${visible(text.replaceAll("\r\n", "\n"))}</p></section>`;
}

function detailSection(visit: Visit, item: FindingItem): Content {
  const timed = timedDetail(item);
  if (!timed) return textSection("Detail", item.detail);
  return html`<section><h2>Detail</h2><p class="detail">${spansHtml(visit, timed)}</p></section>`;
}

export function findingCard(
  visit: Visit,
  item: FindingItem,
  retry?: Retry,
): Html {
  const { severity, title, url, choice } = item;
  const answer = answerSpans(item);
  const origin = [
    "From ",
    code(item.source),
    ", first seen ",
    time(item.firstSeen),
  ];
  const again = retryForm(visit, item, retry);
  const card = html`<article class="panel card finding">
    <header>
      <p class="quiet"><span class="severity ${severity}">${severity}</span> ${item.isQuestion ? "Question" : "Finding"} · ${item.reasons.join(" · ")}</p>
      <h1>${spansHtml(visit, [untrusted(title)])}</h1>
      <p class="quiet">${spansHtml(visit, origin)}</p>
      ${answer.length > 0 && html`<p class="status">${spansHtml(visit, answer)}</p>`}
    </header>
    ${detailSection(visit, item)}
    ${url && html`<section><h2>Address</h2><p>${spansHtml(visit, [code(url)])}</p></section>`}
    ${textSection("Chosen", choice)}
    ${textSection("Note", item.note)}
    <footer>${again || [optionButtons(visit, item), html`<div class="buttons">${findingButtons(visit, item, "card")}</div>`]}</footer>
  </article>`;
  // The form of a retry is in no later drawing, which is no news.
  if (again) return card;
  return liveCard(card, pinOf(item), answer);
}
