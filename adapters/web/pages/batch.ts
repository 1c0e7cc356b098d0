import { batchCard, leftOutLine } from "../../../src/cards/batch/card.ts";
import type { Compared } from "../../../src/cards/batch/comparison.ts";
import { HEADLINES } from "../../../src/cards/hold/status-lines.ts";
import { LABELS } from "../../../src/cards/message/button.ts";
import {
  counted,
  type Field,
  type Line,
  untrusted,
} from "../../../src/cards/message/message.ts";
import { MAX_REASON } from "../../../src/desk/reason.ts";
import { isWaiting } from "../../../src/holds/batch.ts";
import type { Hold } from "../../../src/holds/hold.ts";
import type { Review } from "../../../src/operations/desk/batch-review.ts";
import { shortHash } from "../../../src/text/hash.ts";
import { type Content, type Html, html } from "../html.ts";
import { batchPath } from "../place.ts";
import { dialog, dialogButtons, form, page, type Visit } from "./frame.ts";
import { itemPage, liveCard } from "./hold.ts";
import { fieldHtml, lineHtml, spansHtml } from "./spans.ts";

/** How a form names a call as it was seen. */
const seenOf = ({ id, round }: Hold) => `${id}:${round}`;

function partsHtml(visit: Visit, parts: (Line | Field)[]): Content {
  return parts.map((part) =>
    part.kind === "line"
      ? lineHtml(visit, part)
      : html`<dl>${fieldHtml(visit, part)}</dl>`,
  );
}

/** After Back, a browser gives boxes of one name their ticks by position, so each has a name of its own. */
function callHtml(visit: Visit, call: Compared, at: number, isTicked: boolean) {
  const { hold, url, own, odd, isMarked } = call;
  return html`<li id="tick-${hold.id}"${isMarked && html` class="odd"`}>
    <div class="tick">
      <label class="choice"><input type="checkbox" name="seen:${hold.id}" value="${seenOf(hold)}"${isTicked && html` checked`}> Call ${at + 1}</label>
      <a class="quiet" href="${url}">${hold.id}</a>
    </div>
    ${partsHtml(visit, odd ? [odd, ...own] : own)}
  </li>`;
}

/** The reason has a form of its own, so that it can only go out with a denial. */
export function denyAll(
  visit: Visit,
  id: string,
  what: string,
  path: string,
  fields: Parameters<typeof form>[2],
  key?: string,
): Html {
  const name = `deny-${id}`;
  const content = html`<div class="fields">
    <h2>Deny ${what}</h2>
    <label>Reason <small>(optional) The agent is told this, so say what it should do instead.</small>
      <textarea name="reason" rows="2" maxlength="${MAX_REASON}" autofocus></textarea>
    </label>
    ${dialogButtons(name, "Deny them")}
  </div>`;
  const asked = form(visit, path, { action: "deny", ...fields }, content);
  return dialog(name, LABELS.deny_all, `Deny ${what}`, asked, "", key);
}

function decision(visit: Visit, review: Review, noneTicked: boolean) {
  const { batch, shared, calls, more, filter } = review;
  if (calls.length === 0) return undefined;
  const path = batchPath(batch.id, filter);
  const isTicked = (call: Compared) => !noneTicked && !call.isMarked;
  const ticked = counted(calls.filter(isTicked).length, "ticked call");
  const hasMarks = calls.some((call) => call.isMarked);
  const list = html`<div class="fields">
    ${hasMarks && html`<p class="quiet">A call with ⚠ is approved only if you tick it.</p>`}
    <ol class="compared" id="ticks">${calls.map((call, at) => callHtml(visit, call, at, isTicked(call)))}</ol>
    ${more > 0 && lineHtml(visit, leftOutLine(more))}
    <div class="buttons">
      <button class="large filled good" data-focus-key="a">Approve <span id="ticked-count">${ticked}</span></button>
      <button type="button" id="tick-all" class="plain scripted">Tick all</button>
      <button type="button" id="tick-none" class="plain scripted">Untick all</button>
    </div>
  </div>`;
  const seen = calls.map(({ hold }) => seenOf(hold)).join(" ");
  const all = counted(calls.length, "call");
  return html`
    <section><h2>The same in all of them</h2>${partsHtml(visit, shared)}</section>
    <section><h2>What differs</h2>${form(visit, path, { action: "approve" }, list)}</section>
    <section><div class="buttons">${denyAll(visit, batch.id, all, path, { seen }, "d")}</div></section>`;
}

function ended(visit: Visit, holds: Hold[]): Content {
  if (holds.length === 0) return undefined;
  const rows = holds.map(
    ({ id, state, preview }) =>
      html`<li><a href="${visit.base}/calls/${id}">${HEADLINES[state.status].words}</a> <span class="quiet">${spansHtml(visit, [untrusted(preview)])}</span></li>`,
  );
  return html`<section><h2>No longer waiting</h2><ol class="compared">${rows}</ol></section>`;
}

function filteredOutLine(
  visit: Visit,
  { batch, filteredOut }: Review,
): Content {
  if (filteredOut === 0) return undefined;
  return html`<p>Your search leaves out ${counted(filteredOut, "waiting call")} of this batch. <a href="${visit.base}${batchPath(batch.id)}">See the whole batch</a></p>`;
}

/** Every waiting call whole. Approve comes after the last, and covers only those drawn here. */
export function batchHtml(
  visit: Visit,
  review: Review,
  noneTicked = false,
): Html {
  const { batch, calls } = review;
  const card = batchCard(batch);
  const [title, ...facts] = card.head;
  // The shared part says who asks, and why it was held.
  const head = calls.length > 0 ? facts.slice(2) : facts;
  const article = html`<article class="panel card ${card.tone}">
    <header><h1>${spansHtml(visit, title?.spans ?? [])}</h1>${partsHtml(visit, head)}${filteredOutLine(visit, review)}</header>
    ${decision(visit, review, noneTicked)}
    ${ended(
      visit,
      batch.holds.filter((hold) => !isWaiting(hold)),
    )}
    <footer><div>${partsHtml(visit, card.foot)}</div></footer>
  </article>`;
  const seen = calls.map(({ hold }) => seenOf(hold)).join();
  const news = `This batch has changed, and now has ${counted(calls.length, "call")} for you`;
  return liveCard(article, seen && shortHash(seen), [news]);
}

/** `refusal` answers a press with nothing ticked, and so nothing is ticked below it. */
export function batchPage(
  visit: Visit,
  review: Review,
  refusal?: Content,
): Html {
  const { notification } = batchCard(review.batch);
  return itemPage(visit, notification, [
    refusal,
    batchHtml(visit, review, refusal !== undefined),
  ]);
}

/** What a press did. It shows no call, so that a second press approves nothing. */
export function outcomePage(
  visit: Visit,
  path: string,
  lines: Line[],
  undo: Content,
): Html {
  return page(
    { ...visit, address: path },
    "Your answer",
    html`<section class="panel alone" role="status">
      <h1>Your answer</h1>
      ${partsHtml(visit, lines)}
      ${undo}
      <p><a href="${visit.base}${path}">See the batch</a> · <a href="${visit.base}/">Your desk</a></p>
    </section>`,
  );
}
