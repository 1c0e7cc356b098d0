import { untrusted } from "../../../src/cards/message.ts";
import type { DeskPage, FindingItem } from "../../../src/desk/item.ts";
import { type Content, type Html, html } from "../html.ts";
import { notice, page, type Visit } from "./frame.ts";
import { pauseButton } from "./pause.ts";
import { actionButton, type Place, rowHtml, statusSpans } from "./row.ts";
import { spansHtml } from "./spans.ts";

export const ROWS_ON_A_PAGE = 25;

export function pathOf({ all, page = 1 }: Place, answered?: string): string {
  const query = new URLSearchParams({
    ...(all && { all }),
    ...(page > 1 && { page: String(page) }),
    ...(answered && { answered }),
  });
  return query.size > 0 ? `/?${query}` : "/";
}

function views(visit: Visit, { all }: Place): Html {
  const current = html` aria-current="page"`;
  return html`<nav class="views" aria-label="View">
    <a href="${visit.base}/"${!all && current}>Open</a>
    <a href="${visit.base}${pathOf({ all: "1" })}"${all && current}>All</a>
  </nav>`;
}

function pages(visit: Visit, total: number, place: Place): Content {
  const { page = 1 } = place;
  const last = Math.ceil(total / ROWS_ON_A_PAGE);
  if (last <= 1) return undefined;
  const turn = (label: string, to: number) =>
    html`<a class="button" href="${visit.base}${pathOf({ ...place, page: to })}">${label}</a>`;
  return html`<nav class="buttons pages" aria-label="Pages">
    ${page > 1 && turn("Previous", page - 1)}
    <span class="quiet">Page ${page} of ${last}</span>
    ${page < last && turn("Next", page + 1)}
  </nav>`;
}

/** What became of the finding just answered, with a way back if it has left the list. */
export function answeredNotice(
  visit: Visit,
  item: FindingItem,
  place: Place,
): Html {
  const words = spansHtml(visit, [
    ...statusSpans(item),
    ": ",
    untrusted(item.title),
    ...(item.choice ? [" · ", untrusted(item.choice)] : []),
  ]);
  const canReopen = item.actions.includes("reopen");
  return notice(
    "good",
    words,
    canReopen && actionButton(visit, item, "reopen", place),
  );
}

const EMPTY = html`<section class="panel alone">
  <h2>Nothing needs you</h2>
  <p>Calls that wait for your approval, and findings meant for you, appear here with the most urgent first.</p>
</section>`;

export function deskPage(
  visit: Visit,
  { items, total }: DeskPage,
  place: Place,
  news?: Content,
): Html {
  const count = total.toLocaleString("en-US");
  const rows = html`<ol class="panel rows">${items.map((item) => rowHtml(visit, item, place))}</ol>`;
  return page(
    visit,
    "Your desk",
    html`
      <div class="bar">
        <h1>Your desk ${total > 0 && html`<span class="count">${count}</span>`}</h1>
        ${views(visit, place)}
        ${visit.viewer?.isManager && pauseButton(visit)}
      </div>
      ${news}
      ${items.length > 0 ? rows : EMPTY}
      ${pages(visit, total, place)}`,
  );
}
