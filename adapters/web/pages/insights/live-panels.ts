// The panels of Insights that keep themselves current: grants, limits and sources.
import { time, untrusted } from "../../../../src/cards/message/message.ts";
import type { Grant } from "../../../../src/grants/grant.ts";
import type { LimitStatus } from "../../../../src/grants/limit-status.ts";
import type { SourceStatus } from "../../../../src/operations/oversight/insights.ts";
import { formatDuration } from "../../../../src/time/duration.ts";
import { type Content, type Html, html } from "../../html.ts";
import type { Topic } from "../elements.ts";
import { live, type Visit } from "../elements.ts";
import { grantRow } from "../grants.ts";
import { spansHtml } from "../spans.ts";
import { figure, table } from "../table.ts";
import { barSvg } from "./plot.ts";

function livePanel(
  id: string,
  topic: Topic,
  title: string,
  content: Content,
  none: string,
): Html {
  return html`<section class="panel part" ${live(id, topic)} data-steady>
    <h2>${title}</h2>
    ${content || html`<p class="quiet">${none}</p>`}
  </section>`;
}

export function grantsHtml(visit: Visit, grants: Grant[]): Html {
  const rows =
    grants.length > 0 &&
    html`<ol class="rows">${grants.map((one) => grantRow(visit, one))}</ol>`;
  return livePanel(
    "grants",
    "grants",
    "Grants in force",
    rows,
    "No grant is in force.",
  );
}

function limitHtml(visit: Visit, status: LimitStatus): Html {
  const { rule, limit, place, max, more, spent_until } = status;
  const rows = status.spent.map(({ by, spent, eases_at }) => [
    [
      spansHtml(visit, [untrusted(by.join(", ") || "All calls")]),
      barSvg(spent / max, spent < max ? "allow" : "block"),
    ],
    `${figure(spent)} of ${figure(max)}`,
    spansHtml(visit, [time(Date.parse(eases_at), "relative")]),
  ]);
  const name = `${rule}: ${limit}`;
  return html`<div class="standing">
    <p><span class="tool">${rule}</span>: ${limit} <span class="quiet">${place}</span></p>
    ${spent_until && html`<p>It counts as spent until ${spansHtml(visit, [time(Date.parse(spent_until))])}, because the ledger's history went back.</p>`}
    ${rows.length > 0 ? table(name, ["For", "Spent", "Eases"], rows) : html`<p class="quiet">Nothing is ${spent_until ? "recorded" : "spent"}.</p>`}
    ${more > 0 && html`<p class="quiet">${figure(more)} more have spent no more than these.</p>`}
  </div>`;
}

export function limitsHtml(visit: Visit, limits: LimitStatus[]): Html {
  const all = limits.length > 0 && limits.map((one) => limitHtml(visit, one));
  return livePanel(
    "limits",
    "limits",
    "Limits",
    all,
    "No rule of the policy has a limit.",
  );
}

function sourceCells(visit: Visit, status: SourceStatus): Content[] {
  const { source, ranAt, expectEvery, isSilent, findings } = status;
  return [
    html`${source} ${isSilent && html`<span class="status bad">Silent</span>`}`,
    ranAt === undefined ? "never" : spansHtml(visit, [time(ranAt, "relative")]),
    expectEvery ? `every ${formatDuration(expectEvery)}` : "–",
    figure(findings),
  ];
}

export function sourcesHtml(visit: Visit, sources: SourceStatus[]): Html {
  const columns = ["Source", "Last reported", "Expected", "Findings"];
  const rows = sources.map((one) => sourceCells(visit, one));
  const all = rows.length > 0 && table("Sources", columns, rows);
  return livePanel(
    "sources",
    "desk",
    "Sources",
    all,
    "No source has reported yet.",
  );
}
