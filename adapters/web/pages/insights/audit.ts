import {
  brief,
  counted,
  joined,
  phrase,
  time,
  untrusted,
  withLocalTimes,
} from "../../../../src/cards/message/message.ts";
import { isHoldId } from "../../../../src/desk/item.ts";
import {
  type AuditRow,
  argumentsOf,
  detailOf,
} from "../../../../src/reports/audit-rows.ts";
import { type Content, type Html, html } from "../../html.ts";
import { callPath, deskPath, withQuery } from "../../paths.ts";
import { changeList } from "../changes.ts";
import { link, linkButton, pageLinks, type Visit } from "../elements.ts";
import { page } from "../frame.ts";
import { spansHtml, textHtml } from "../spans.ts";
import { figure } from "../table.ts";

export const ROWS_ON_A_PAGE = 100;
/** A row links to its card, which has whatever is cut here. */
const ARGUMENTS_SHOWN = { count: 20, length: 600 };
const LONGEST_EXPLANATION = 300;

/** `since` and `until` are days in the viewer's time zone. An empty `since` means the whole record. */
export type AuditFilter = Partial<
  Record<"q" | "since" | "until" | "person" | "agent" | "tool", string>
>;

interface AuditView {
  /** The newest first. */
  rows: AuditRow[];
  /** The number of the newest of them, counting from the oldest that fits the filter. */
  upto: number;
  total: number;
  isBroken: boolean;
  filter: AuditFilter;
}

function pathOfCard(id = ""): string | undefined {
  if (isHoldId(id)) return callPath(id);
  return /^f_\w+$/.test(id) ? deskPath({ open: id }) : undefined;
}

function rowHtml(visit: Visit, row: AuditRow): Html {
  const { person, surface, tool, headline, explanation, reason, agent } = row;
  const id = row.id ?? row.grant;
  const path = pathOfCard(row.id);
  const subject = headline ?? tool;
  const title = subject && textHtml(subject);
  const facts = joined([
    time(Date.parse(row.at)),
    surface && untrusted(surface),
    headline && tool && untrusted(tool),
    agent && untrusted(`${tool ? "from" : "agent"} ${agent}`),
  ]);
  const [args, detail] = [argumentsOf(row, ARGUMENTS_SHOWN), detailOf(row)];
  // The desk wrote the detail of these events, so its times can be localised. Other details may be an agent's text.
  const hasOwnTimes = ["paused", "grant_made"].includes(row.event);
  const isOpening = row.event === "held" || row.event === "allowed";
  const lines = [
    args && untrusted(args),
    isOpening &&
      explanation &&
      phrase`Agent's explanation (unverified): ${brief(explanation, LONGEST_EXPLANATION)}`,
    detail && (hasOwnTimes ? withLocalTimes(detail) : untrusted(detail)),
    reason && ["Reason: ", untrusted(reason)],
  ];
  return html`<li class="entry">
    <span class="event">${row.event.replaceAll("_", " ")}</span>
    <div>
      ${(person || title) && html`<p>${person && html`<b>${textHtml(person)}</b>`}${person && title && " · "}${title}</p>`}
      ${lines.map((spans) => spans && html`<p class="detail">${spansHtml(visit, spans)}</p>`)}
      ${row.changes && changeList(row.changes)}
      <p class="quiet">${spansHtml(visit, facts)}${id && [" · ", path ? link(visit, path, textHtml(id)) : textHtml(id)]}</p>
    </div>
  </li>`;
}

function filterForm(visit: Visit, filter: AuditFilter): Html {
  const input = (label: string, name: keyof AuditFilter, type = "text") =>
    html`<label>${label} <input type="${type}" name="${name}" value="${filter[name]}" maxlength="200" autocapitalize="off"></label>`;
  return html`<form class="narrowing" role="search" action="${visit.base}/insights/audit">
    <label class="whole-row">Search <input type="search" name="q" value="${filter.q}" placeholder="A charge, an address, an id" maxlength="200" autocapitalize="off" data-focus-key="/"></label>
    ${[input("From", "since", "date"), input("To", "until", "date")]}
    ${[input("Person", "person"), input("Agent", "agent"), input("Tool", "tool")]}
    <button>Filter</button>
  </form>`;
}

const auditPath = (filter: AuditFilter, upto?: number) =>
  withQuery("/insights/audit", { ...filter, upto });

function pagination(visit: Visit, view: AuditView): Content {
  const { rows, upto, total, filter } = view;
  const [newer, older] = [upto + ROWS_ON_A_PAGE, upto - rows.length];
  return pageLinks(visit, {
    previous:
      upto < total && auditPath(filter, newer < total ? newer : undefined),
    next: older > 0 && auditPath(filter, older),
    place: `${figure(total - upto + 1)} to ${figure(total - older)}`,
  });
}

export function auditPage(visit: Visit, view: AuditView): Html {
  const { rows, total, isBroken, filter } = view;
  const csv = withQuery("/insights/audit.csv", filter);
  const allTime = auditPath({ ...filter, since: "", until: undefined });
  const hasPeriod = Boolean(filter.since || filter.until);
  return page(
    visit,
    "Audit",
    html`
      <p>${link(visit, "/insights", "← Insights", "quiet")}</p>
      <div class="bar"><h1>Audit</h1><a class="button" href="${visit.base}${csv}" download>Download CSV</a></div>
      ${isBroken && html`<p class="notice bad" role="alert">The ledger's seal is broken, so these events may not be what happened.</p>`}
      ${filterForm(visit, filter)}
      <p class="quiet">${counted(total, "event")}${total > 1 && ", the newest first"}.</p>
      ${total === 0 && hasPeriod && html`<div class="buttons">${linkButton(visit, allTime, "Search the whole record")}</div>`}
      ${total > 0 && html`<ol class="panel rows">${rows.map((row) => rowHtml(visit, row))}</ol>`}
      ${pagination(visit, view)}`,
  );
}
