// A batch's calls side by side, each with a checkbox.
import { batchCard, leftOutLine } from "../../../src/cards/batch/card.ts";
import type { Compared } from "../../../src/cards/batch/comparison.ts";
import { STATUSES } from "../../../src/cards/hold/status-lines.ts";
import { LABELS } from "../../../src/cards/message/button.ts";
import { DENY_FORM } from "../../../src/cards/message/form.ts";
import { counted } from "../../../src/cards/message/message.ts";
import { isWaiting } from "../../../src/holds/batch.ts";
import type { Hold } from "../../../src/holds/hold.ts";
import type { Review } from "../../../src/operations/desk/batch-review.ts";
import { shortHash } from "../../../src/text/hash.ts";
import { type Content, type Html, html } from "../html.ts";
import { batchPath, callPath } from "../paths.ts";
import {
  dialog,
  form,
  inputsHtml,
  link,
  mainButton,
  type Visit,
} from "./elements.ts";
import { liveCard } from "./hold.ts";
import { blocksHtml, spansHtml, textHtml, timeHtml } from "./spans.ts";

const idAndRound = ({ hold }: Compared) => `${hold.id}:${hold.round}`;

/** The reason has a form of its own, so that it can only be sent with a denial. */
export function denyAllDialog(
  id: string,
  what: string,
  wrap: (content: Html) => Html,
  key?: string,
): Html {
  return dialog({
    id,
    label: LABELS.deny_all,
    key,
    title: `Deny ${what}`,
    content: inputsHtml(DENY_FORM),
    buttons: mainButton("Deny them"),
    wrap,
  });
}

/** Each checkbox has a name of its own, because Back restores checkboxes of one name by position. */
function callHtml(
  visit: Visit,
  call: Compared,
  index: number,
  isTicked: boolean,
) {
  const { hold, url, own, isMarked } = call;
  return html`<li id="tick-${hold.id}"${isMarked && html` class="odd"`}>
    <div class="tick">
      <label class="choice"><input type="checkbox" name="seen:${hold.id}" value="${idAndRound(call)}"${isTicked && html` checked`}> Call ${index + 1}</label>
      <span class="quiet">expires ${timeHtml(visit, hold.expiresAt, "relative")} · <a class="quiet" href="${url}">${hold.id}</a></span>
    </div>
    ${blocksHtml(visit, own)}
  </li>`;
}

function waitingCalls(visit: Visit, review: Review, tickNone: boolean): Html {
  const { batch, shared, calls, more, filter } = review;
  const path = batchPath(batch.id, filter);
  const isTicked = (call: Compared) => !tickNone && !call.isMarked;
  const ticked = counted(calls.filter(isTicked).length, "ticked call");
  const hasMarks = calls.some((call) => call.isMarked);
  const denyTicked = dialog({
    id: `deny-ticked-${batch.id}`,
    label: "Deny ticked",
    style: "large",
    title: "Deny the ticked calls",
    content: inputsHtml(DENY_FORM),
    buttons: html`<button class="filled" name="action" value="deny">Deny the ticked calls</button>`,
  });
  const list = html`<div class="fields">
    ${hasMarks && html`<p class="quiet">A call with ⚠ is approved only if you tick it.</p>`}
    <ol class="compared" id="ticks">${calls.map((call, index) => callHtml(visit, call, index, isTicked(call)))}</ol>
    ${more > 0 && blocksHtml(visit, [leftOutLine(more)])}
    <div class="buttons">
      <button class="large filled good" name="action" value="approve" data-focus-key="a">Approve <span id="ticked-count">${ticked}</span></button>
      ${denyTicked}
      <button type="button" id="tick-all" class="plain scripted">Tick all</button>
      <button type="button" id="tick-none" class="plain scripted">Untick all</button>
    </div>
  </div>`;
  const denial = { action: "deny", seen: calls.map(idAndRound).join(" ") };
  const denyAll = denyAllDialog(
    `deny-${batch.id}`,
    counted(calls.length, "call"),
    (content) => form(visit, path, denial, content),
    "d",
  );
  return html`
    <section><h2>The same in all of them</h2>${blocksHtml(visit, shared)}</section>
    <section><h2>What differs</h2>${form(visit, path, {}, list)}</section>
    <section><div class="buttons">${denyAll}</div></section>`;
}

function endedCalls(visit: Visit, holds: Hold[]): Content {
  if (holds.length === 0) return undefined;
  const rows = holds.map(
    ({ id, state, preview }) =>
      html`<li>${link(visit, callPath(id), STATUSES[state.status].words)} <span class="quiet">${textHtml(preview)}</span></li>`,
  );
  return html`<section><h2>No longer waiting</h2><ol class="compared">${rows}</ol></section>`;
}

/** Shows every waiting call in full. Approve comes after the last, and covers only those shown. */
export function batchHtml(
  visit: Visit,
  review: Review,
  tickNone: boolean,
): Html {
  const { batch, calls, filteredOut } = review;
  const card = batchCard(batch);
  const [title, ...facts] = card.head;
  // The first two facts, the agent and the reason for holding, are among the calls' shared parts.
  const head = calls.length > 0 ? facts.slice(2) : facts;
  const filterNote =
    filteredOut > 0 &&
    html`<p>Your search leaves out ${counted(filteredOut, "waiting call")} of this batch. ${link(visit, batchPath(batch.id), "See the whole batch")}</p>`;
  const ended = batch.holds.filter((hold) => !isWaiting(hold));
  const article = html`<article class="panel card ${card.tone}">
    <header><h1>${spansHtml(visit, title?.spans)}</h1>${blocksHtml(visit, head)}${filterNote}</header>
    ${calls.length > 0 && waitingCalls(visit, review, tickNone)}
    ${endedCalls(visit, ended)}
    <footer><div>${blocksHtml(visit, card.foot)}</div></footer>
  </article>`;
  const shown = calls.map(idAndRound).join();
  const change = `This batch has changed, and now has ${counted(calls.length, "call")} for you`;
  return liveCard(article, shown && shortHash(shown), [change]);
}
