import { previewOf } from "../../../../src/calls/preview.ts";
import {
  counted,
  joined,
  time,
  untrusted,
  withLocalTimes,
} from "../../../../src/cards/message/message.ts";
import {
  type AuditRow,
  SEAL_BROKEN,
} from "../../../../src/reports/audit-rows.ts";
import { type Html, html } from "../../html.ts";
import { withQuery } from "../../paths.ts";
import { changeList } from "../changes.ts";
import { link, type Option, selectOptions, type Visit } from "../elements.ts";
import { page } from "../frame.ts";
import { spansHtml, textHtml } from "../spans.ts";
import { PERIODS } from "./insights.ts";

type AuditFilter = {
  /** 0 is the whole record. */
  days: number;
  person?: string;
  agent?: string;
  tool?: string;
};

function rowHtml(visit: Visit, row: AuditRow): Html {
  const { person, surface, tool, args, reason, detail, agent, id } = row;
  const subjectId = id ?? row.grant;
  const event = row.event.replaceAll("_", " ");
  const subject = [tool, args && previewOf(args, [])].filter(Boolean).join(" ");
  const facts = joined([
    time(Date.parse(row.at)),
    surface && untrusted(surface),
    agent && untrusted(`from ${agent}`),
    subjectId && untrusted(subjectId),
  ]);
  // The desk wrote the detail of these events, so its times can be localised. Other details may be an agent's text.
  const hasOwnTimes = ["paused", "grant_made"].includes(row.event);
  const lines = [
    subject && untrusted(subject),
    detail && (hasOwnTimes ? withLocalTimes(detail) : untrusted(detail)),
    reason && ["Reason: ", untrusted(reason)],
  ];
  return html`<li class="entry">
    <span class="event">${event}</span>
    <div>
      ${person && html`<p><b>${textHtml(person)}</b></p>`}
      ${lines.map((spans) => spans && html`<p class="detail">${spansHtml(visit, spans)}</p>`)}
      ${row.changes && changeList(row.changes)}
      <p class="quiet">${spansHtml(visit, facts)}</p>
    </div>
  </li>`;
}

function filterForm(visit: Visit, filter: AuditFilter): Html {
  const periods = [...PERIODS, 0].map(
    (days): Option => [String(days), days ? `${days} days` : "All time"],
  );
  const input = (label: string, name: "person" | "agent" | "tool") =>
    html`<label>${label} <input name="${name}" value="${filter[name]}" maxlength="500" autocapitalize="off"></label>`;
  return html`<form class="narrowing" action="${visit.base}/insights/audit">
    <label>Period <select name="days">${selectOptions(periods, String(filter.days))}</select></label>
    ${[input("Person", "person"), input("Agent", "agent"), input("Tool", "tool")]}
    <button>Filter</button>
  </form>`;
}

/** `latest` has the newest row first. */
export function auditPage(
  visit: Visit,
  latest: AuditRow[],
  total: number,
  filter: AuditFilter,
): Html {
  const csv = withQuery("/insights/audit.csv", filter);
  const more = `. These are the latest ${latest.length}; the CSV has them all`;
  const isBroken = latest[0]?.event === SEAL_BROKEN;
  return page(
    visit,
    "Audit",
    html`
      <p>${link(visit, "/insights", "← Insights", "quiet")}</p>
      <div class="bar"><h1>Audit</h1><a class="button" href="${visit.base}${csv}" download>Download CSV</a></div>
      ${isBroken && html`<p class="notice bad" role="alert">The ledger's seal is broken, so these events may not be what happened.</p>`}
      ${filterForm(visit, filter)}
      <p class="quiet">${counted(total, "event")}${total > latest.length && more}.</p>
      ${total > 0 && html`<ol class="panel rows">${latest.map((row) => rowHtml(visit, row))}</ol>`}`,
  );
}
