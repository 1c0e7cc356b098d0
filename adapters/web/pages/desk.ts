import type { FormValues } from "../../../src/cards/message/form.ts";
import type { Span } from "../../../src/cards/message/message.ts";
import { isFiltered } from "../../../src/desk/filter.ts";
import type { DeskPage, Item } from "../../../src/desk/item.ts";
import { type Content, type Html, html } from "../html.ts";
import { type Place, pathOf } from "../place.ts";
import { selectionBar } from "./answers.ts";
import { filtersHtml } from "./filters.ts";
import { live, page, type Visit } from "./frame.ts";
import { pauseButton } from "./pause.ts";
import { rowHtml } from "./row.ts";
import { spansHtml } from "./spans.ts";

export const ROWS_ON_A_PAGE = 25;

export interface DeskView extends DeskPage {
  place: Place;
  /** The open item. */
  item?: Content;
  news?: Content;
  /** No agent has used this desk yet. */
  isUnused: boolean;
  /** What is wrong with the filter. */
  fault?: string;
  /** What became of rows that the page still shows, by id. */
  gone: [id: string, words: Span[]][];
  /** A refused answer to several. */
  selection?: { ids: string[]; typed: FormValues };
}

function views({ base }: Visit, { page: _, open: __, ...place }: Place): Html {
  const current = html` aria-current="page"`;
  return html`<nav class="views" aria-label="View" ${live("views", "desk")}>
    <a href="${base}${pathOf({ ...place, all: undefined })}"${!place.all && current}>Open</a>
    <a href="${base}${pathOf({ ...place, all: "1" })}"${place.all && current}>All</a>
  </nav>`;
}

function pages(visit: Visit, total: number, place: Place): Content {
  const { page = 1 } = place;
  const last = Math.ceil(total / ROWS_ON_A_PAGE);
  if (last <= 1) return undefined;
  const turn = (label: string, rel: string, to: number) =>
    html`<a class="button" rel="${rel}" href="${visit.base}${pathOf({ ...place, page: to, open: undefined })}">${label}</a>`;
  return html`<nav class="buttons pages" aria-label="Pages">
    ${page > 1 && turn("Previous", "prev", page - 1)}
    <span class="quiet">Page ${page} of ${last.toLocaleString("en-US")}</span>
    ${page < last && turn("Next", "next", page + 1)}
  </nav>`;
}

const FIRST_STEPS = html`<h2>Nothing needs you yet</h2>
  <p>Calls that wait for your approval, and findings meant for you, appear here as they come. To begin, in a terminal:</p>
  <dl class="steps">
    <dt><code>desk demo</code></dt><dd>fills this desk with samples to try</dd>
    <dt><code>desk init --help</code></dt><dd>shows how to connect a coding agent, or chat</dd>
    <dt><code>desk report</code></dt><dd>sends findings from a script</dd>
  </dl>`;

function emptyHtml(visit: Visit, { place, fault, isUnused }: DeskView): Html {
  if (isFiltered(place)) {
    const wider = pathOf({ ...place, all: "1", open: undefined });
    return html`<h2>Nothing matches</h2>
      ${fault && html`<p role="alert">${fault}</p>`}
      <div class="buttons">
        <a class="button" href="${visit.base}${pathOf({ all: place.all })}">Clear the filters</a>
        ${!place.all && !fault && html`<a class="button" href="${visit.base}${wider}">Search closed ones too</a>`}
      </div>`;
  }
  if (isUnused) return FIRST_STEPS;
  return html`<h2>Nothing needs you</h2>
    <p>Calls that wait for your approval, and findings meant for you, appear here with the most urgent first.</p>`;
}

function listHtml(visit: Visit, view: DeskView): Content {
  const { items, place, selection } = view;
  if (items.length === 0)
    return html`<section class="panel alone">${emptyHtml(visit, view)}</section>`;
  const row = (item: Item) => {
    // With no script, a form comes back to the row above its own.
    const at = items[items.indexOf(item) - 1]?.id;
    const there = { ...visit, carried: { ...visit.carried, at } };
    return rowHtml(there, item, place, selection?.ids.includes(item.id));
  };
  const group = (id: string, title: Content, rows: Item[]) =>
    rows.length > 0 &&
    html`<section id="${id}" class="group">${title && html`<h2>${title}</h2>`}<ol class="panel rows">${rows.map(row)}</ol></section>`;
  const urgent = items.filter(({ isNow }) => isNow);
  const rest = items.filter(({ isNow }) => !isNow);
  return [
    group("now", "Now", urgent),
    group("rest", urgent.length > 0 && "Then, by rank", rest),
    pages(visit, view.total, place),
  ];
}

function itemHtml(visit: Visit, { item, place }: DeskView): Html {
  const list = pathOf({ ...place, open: undefined });
  return html`<section id="item" aria-label="Open item" tabindex="-1"${!item && html` hidden`}>
    <div class="turns">
      <a id="close" class="button plain" href="${visit.base}${list}">← Your desk</a>
      <button type="button" id="previous" class="plain scripted" aria-label="Previous item" title="Previous item (k)">↑</button>
      <button type="button" id="following" class="plain scripted" aria-label="Next item" title="Next item (j)">↓</button>
    </div>
    ${item}
  </section>`;
}

export function deskPage(visit: Visit, view: DeskView): Html {
  const { total, place, items } = view;
  const gone = view.gone.map(
    ([id, words]) =>
      html`<span class="status" data-row="${id}">${spansHtml(visit, words)}</span>`,
  );
  const content = html`
    <div class="bar">
      <h1>Your desk <span class="count" ${live("total", "desk")}>${total > 0 && total.toLocaleString("en-US")}</span></h1>
      ${filtersHtml(visit, place, items)}
      ${views(visit, place)}
      ${visit.viewer?.isManager && pauseButton(visit)}
    </div>
    <div class="desk">
      <div ${live("list", "desk")}>${listHtml(visit, view)}</div>
      ${itemHtml(visit, view)}
    </div>
    <template id="gone">${gone}</template>`;
  const docked = [
    html`<div id="arrived" class="notice neutral" hidden><p></p><button type="button">Show in order</button></div>`,
    view.news,
    selectionBar(visit, view.selection?.typed),
  ];
  return page(visit, "Your desk", content, { isWide: true, docked });
}
