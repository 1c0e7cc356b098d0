import type { Grant } from "../../../../src/grants/grant.ts";
import type { LimitStatus } from "../../../../src/grants/limit-status.ts";
import type {
  Insights,
  SourceStatus,
} from "../../../../src/operations/oversight/insights.ts";
import { type Content, type Html, html } from "../../html.ts";
import { withQuery } from "../../paths.ts";
import { choices } from "../choices.ts";
import type { Visit } from "../elements.ts";
import { page } from "../frame.ts";
import { grantsHtml, limitsHtml, sourcesHtml } from "./live-panels.ts";
import { rulesHtml, suggestionsHtml } from "./rules.ts";
import { trendsHtml } from "./trends.ts";

export const PERIODS = [7, 30, 90];

interface Overview {
  days: number;
  /** Absent when the page's script asks only for the panels that it keeps current. */
  insights?: Insights;
  grants: Grant[];
  limits: LimitStatus[];
  sources: SourceStatus[];
}

const NO_CALLS = html`<section class="panel alone">
  <h2>No calls in this period</h2>
  <p>Once agents make calls, this shows how many ran unasked, how long people took, and which rules ask most.</p>
</section>`;

function recordHtml(visit: Visit, insights: Insights): Content {
  if (insights.suggested.calls === 0) return NO_CALLS;
  return [
    trendsHtml(visit, insights),
    rulesHtml(visit, insights.rules),
    suggestionsHtml(visit, insights.suggested),
  ];
}

export function insightsPage(visit: Visit, overview: Overview): Html {
  const { days, insights } = overview;
  const periods = PERIODS.map((period) => ({
    label: `${period} days`,
    path: withQuery("/insights", { days: period }),
    isCurrent: period === days,
  }));
  return page(
    visit,
    "Insights",
    html`
      <div class="bar"><h1>Insights</h1>${choices(visit, "Period", periods)}</div>
      ${insights && recordHtml(visit, insights)}
      ${grantsHtml(visit, overview.grants)}
      ${limitsHtml(visit, overview.limits)}
      ${sourcesHtml(visit, overview.sources)}
      <section class="panel part" id="audit">
        <h2>Audit</h2>
        <p class="quiet">Who decided what in the last ${days} days, and every change of authority.</p>
        <div class="buttons">
          <a class="button" href="${visit.base}${withQuery("/insights/audit", { days })}">Read the audit</a>
          <a class="button" href="${visit.base}${withQuery("/insights/audit.csv", { days })}" download>Download CSV</a>
        </div>
      </section>`,
  );
}
