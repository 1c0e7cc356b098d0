// The panels of Insights that keep themselves current: grants, limits and sources.
import type { Grant } from "../../../../src/grants/grant.ts";
import type { LimitStatus } from "../../../../src/grants/limit-status.ts";
import type { SourceStatus } from "../../../../src/operations/oversight/insights.ts";
import { formatDuration } from "../../../../src/time/duration.ts";
import { type Content, type Html, html } from "../../html.ts";
import { live, type Topic, type Visit } from "../elements.ts";
import { grantRow } from "../grants.ts";
import { textHtml, timeHtml } from "../spans.ts";
import { figure, table } from "../table.ts";
import { barSvg } from "./plot.ts";

export interface LiveStatus {
  grants: Grant[];
  limits: LimitStatus[];
  sources: SourceStatus[];
}

function limitHtml(visit: Visit, status: LimitStatus): Html {
  const { rule, reading: limit, place, max, more, spent_until } = status;
  const rows = status.spent.map(({ by, spent, reading, eases_at }) => [
    [
      textHtml(by.join(", ") || "All calls"),
      barSvg(spent / max, spent < max ? "allow" : "block"),
    ],
    reading ?? `${figure(spent)} of ${figure(max)}`,
    timeHtml(visit, Date.parse(eases_at), "relative"),
  ]);
  const name = `${rule}: ${limit}`;
  return html`<div class="standing">
    <p><span class="tool">${rule}</span>: ${limit} <span class="quiet">${place}</span></p>
    ${spent_until && html`<p>It counts as spent until ${timeHtml(visit, Date.parse(spent_until), "clock")}, because the ledger's history went back.</p>`}
    ${rows.length > 0 ? table(name, ["For", "Spent", "Frees up"], rows) : html`<p class="quiet">Nothing is ${spent_until ? "recorded" : "spent"}.</p>`}
    ${more > 0 && html`<p class="quiet">${figure(more)} more have spent no more than these.</p>`}
  </div>`;
}

function sourceCells(visit: Visit, status: SourceStatus): Content[] {
  const { source, ranAt, expectEvery, isSilent, findings } = status;
  return [
    html`${source} ${isSilent && html`<span class="status bad">Silent</span>`}`,
    ranAt === undefined ? "never" : timeHtml(visit, ranAt, "relative"),
    expectEvery ? `every ${formatDuration(expectEvery)}` : "–",
    figure(findings),
  ];
}

function livePanel(id: string, topic: Topic, title: string, content: Content) {
  return html`<section class="panel part" ${live(id, topic)} data-steady><h2>${title}</h2>${content}</section>`;
}

export function livePanels(visit: Visit, status: LiveStatus): Html {
  const grants = status.grants.map((one) => grantRow(visit, one));
  const limits = status.limits.map((one) => limitHtml(visit, one));
  const sources = status.sources.map((one) => sourceCells(visit, one));
  const columns = ["Source", "Last reported", "Expected", "Findings"];
  const none = (words: string) => html`<p class="quiet">${words}</p>`;
  const grantList =
    grants.length > 0
      ? html`<ol class="rows">${grants}</ol>`
      : none("No grant is in force.");
  const limitList =
    limits.length > 0 ? limits : none("No rule of the policy has a limit.");
  const sourceTable =
    sources.length > 0
      ? table("Sources", columns, sources)
      : none("No source has reported yet.");
  return html`
    ${livePanel("grants", "grants", "Grants in force", grantList)}
    ${livePanel("limits", "limits", "Limits", limitList)}
    ${livePanel("sources", "desk", "Sources", sourceTable)}`;
}
