// The desk page: the filters, the ranked rows, and the open item beside them.
import { SEVERITIES } from "../../../src/calls/severity.ts";
import type { FormValues } from "../../../src/cards/message/form.ts";
import type { Span } from "../../../src/cards/message/message.ts";
import { isFiltered } from "../../../src/desk/filter.ts";
import {
  type DeskPage,
  type Item,
  isPastCall,
} from "../../../src/desk/item.ts";
import { type Content, type Html, html } from "../html.ts";
import { type DeskParams, deskPath } from "../paths.ts";
import {
  linkButton,
  live,
  type Option,
  pageLinks,
  selectOptions,
  type Visit,
  viewLink,
} from "./elements.ts";
import { page } from "./frame.ts";
import { pauseButton } from "./pause.ts";
import { rowHtml, selectionBar } from "./row.ts";
import { spansHtml } from "./spans.ts";
import { figure } from "./table.ts";

export const ROWS_ON_A_PAGE = 25;

export interface DeskView extends DeskPage {
  params: DeskParams;
  openItem?: Content;
  /** What the last press did, or why it was refused. */
  feedback?: Content;
  /** No agent has used this desk yet. */
  isUnused: boolean;
  filterError?: string;
  /** What became of the rows that have left the desk but are still on the screen. */
  gone: { id: string; status: Span[] }[];
  /** The findings and the form of a refused answer to several. */
  selection?: { ids: string[]; values: FormValues };
}

const KINDS: Option[] = [
  ["", "Kind"],
  ["call", "Calls"],
  ["finding", "Findings"],
  ["question", "Questions"],
];
const LEVELS: Option[] = [
  ["", "Severity"],
  ...SEVERITIES.map((one): Option => [one, one]),
  ["P0,P1", "P0 and P1"],
];

function nameInput(
  name: string,
  label: string,
  suggestions: string[],
  value = "",
): Html {
  const options = [...new Set(suggestions)]
    .sort()
    .map((one) => html`<option value="${one}"></option>`);
  return html`<input name="${name}" value="${value}" aria-label="${label}" placeholder="${label}" list="${name}s-seen" maxlength="200" autocapitalize="off" autocomplete="off">
    <datalist ${live(`${name}s-seen`, "desk")}>${options}</datalist>`;
}

function filtersHtml(visit: Visit, { params, items }: DeskView): Html {
  const agents = items.flatMap(({ agent }) => agent ?? []);
  const sources = items.flatMap((item) =>
    "source" in item ? item.source : [],
  );
  const viewPath = (all?: "1") =>
    deskPath({ ...params, all, page: undefined, open: undefined });
  return html`<form id="filters" class="filters" role="search" action="${visit.base}/">
    ${params.all && html`<input type="hidden" name="all" value="1">`}
    <input type="search" name="q" value="${params.q}" aria-label="Search" placeholder="Search" maxlength="200" autocomplete="off" data-focus-key="/">
    <select name="kind" aria-label="Kind">${selectOptions(KINDS, params.kind)}</select>
    <select name="severity" aria-label="Severity">${selectOptions(LEVELS, params.severity)}</select>
    ${nameInput("agent", "Agent", agents, params.agent)}
    ${nameInput("source", "Source", sources, params.source)}
    <button class="unscripted">Find</button>
  </form>
  <nav class="views" aria-label="View" ${live("views", "desk")}>
    ${viewLink(visit, viewPath(), "Open", !params.all)}
    ${viewLink(visit, viewPath("1"), "All", params.all === "1")}
  </nav>`;
}

function pagination(visit: Visit, { total, params }: DeskView): Content {
  const { page = 1 } = params;
  const last = Math.ceil(total / ROWS_ON_A_PAGE);
  const pathTo = (to: number) =>
    deskPath({ ...params, page: to, open: undefined });
  return pageLinks(visit, {
    previous: page > 1 && pathTo(page - 1),
    next: page < last && pathTo(page + 1),
    place: `Page ${page} of ${figure(last)}`,
  });
}

const FIRST_STEPS = html`<h2>Nothing needs you yet</h2>
  <p>Calls that wait for your approval, and findings meant for you, appear here as they come. To begin, in a terminal:</p>
  <dl class="steps">
    <dt><code>desk demo</code></dt><dd>fills this desk with samples to try</dd>
    <dt><code>desk init --help</code></dt><dd>shows how to connect a coding agent, or chat</dd>
    <dt><code>desk report</code></dt><dd>sends findings from a script</dd>
  </dl>`;

const NOTHING_WAITS = html`<h2>Nothing needs you</h2>
  <p>Calls that wait for your approval, and findings meant for you, appear here with the most urgent first.</p>`;

function emptyHtml(visit: Visit, { params, filterError, isUnused }: DeskView) {
  if (!isFiltered(params)) return isUnused ? FIRST_STEPS : NOTHING_WAITS;
  const withClosed = deskPath({ ...params, all: "1", open: undefined });
  return html`<h2>Nothing matches</h2>
    ${filterError && html`<p role="alert">${filterError}</p>`}
    <div class="buttons">
      ${linkButton(visit, deskPath({ all: params.all }), "Clear the filters")}
      ${!params.all && !filterError && linkButton(visit, withClosed, "Search closed ones too")}
    </div>`;
}

function listHtml(visit: Visit, view: DeskView): Content {
  const { items, params, selection } = view;
  if (items.length === 0)
    return html`<section class="panel alone">${emptyHtml(visit, view)}</section>`;
  const row = (item: Item) => {
    // Without scripts, a row's form scrolls back to the row above it.
    const at = items[items.indexOf(item) - 1]?.id;
    const inRow = { ...visit, returnFields: { ...visit.returnFields, at } };
    return rowHtml(inRow, item, params, selection?.ids.includes(item.id));
  };
  const group = (id: string, title: Content, rows: Item[]) =>
    rows.length > 0 &&
    html`<section id="${id}" class="group">${title && html`<h2>${title}</h2>`}<ol class="panel rows">${rows.map(row)}</ol></section>`;
  const urgent = items.filter(({ isNow }) => isNow);
  const past = items.filter(isPastCall);
  const rest = items.filter((item) => !item.isNow && !isPastCall(item));
  return [
    group("now", "Now", urgent),
    group("rest", urgent.length > 0 && "Then, by rank", rest),
    group("past", "Other calls, newest first", past),
    pagination(visit, view),
  ];
}

export function deskPage(visit: Visit, view: DeskView): Html {
  const { total, params, openItem } = view;
  const gone = view.gone.map(
    ({ id, status }) =>
      html`<span class="status" data-row="${id}">${spansHtml(visit, status)}</span>`,
  );
  const content = html`
    <div class="bar">
      <h1>Your desk <span class="count" ${live("total", "desk")}>${total > 0 && figure(total)}</span></h1>
      ${filtersHtml(visit, view)}
      ${visit.viewer?.isManager && pauseButton(visit)}
    </div>
    <div class="desk">
      <div ${live("list", "desk")}>${listHtml(visit, view)}</div>
      <section id="item" aria-label="Open item" tabindex="-1"${!openItem && html` hidden`}>
        <div class="turns">
          <a id="close" class="button plain" href="${visit.base}${deskPath({ ...params, open: undefined })}">← Your desk</a>
          <button type="button" id="previous" class="plain scripted" aria-label="Previous item" title="Previous item (k)">↑</button>
          <button type="button" id="following" class="plain scripted" aria-label="Next item" title="Next item (j)">↓</button>
        </div>
        ${openItem}
      </section>
    </div>
    <template id="gone">${gone}</template>`;
  const docked = [
    html`<div id="arrived" class="notice neutral" hidden><p></p><button type="button">Show in order</button></div>`,
    view.feedback,
    selectionBar(visit, view.selection?.values),
  ];
  return page(visit, "Your desk", content, { isWide: true, docked });
}
