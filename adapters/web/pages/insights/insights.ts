import type { Insights } from "../../../../src/operations/oversight/insights.ts";
import { type Content, type Html, html } from "../../html.ts";
import { withQuery } from "../../paths.ts";
import { linkButton, type Visit, viewLink } from "../elements.ts";
import { page } from "../frame.ts";
import { type LiveStatus, livePanels } from "./live-panels.ts";
import { rulesHtml, suggestionsHtml } from "./rules.ts";
import { trendsHtml } from "./trends.ts";

export const PERIODS = [7, 30, 90];

interface Overview extends LiveStatus {
  days: number;
  /** Absent when the page's script asks only for the panels that it keeps current. */
  insights?: Insights;
}

const NO_CALLS = html`<section class="panel alone">
  <h2>No calls in this period</h2>
  <p>Once agents make calls, this shows how many ran unasked, how long people took, and which rules ask most.</p>
</section>`;

function recordHtml(visit: Visit, insights: Insights): Content {
  if (insights.suggested.calls === 0) return NO_CALLS;
  return [
    trendsHtml(visit, insights),
    rulesHtml(insights.rules),
    suggestionsHtml(insights.suggested),
  ];
}

export function insightsPage(visit: Visit, overview: Overview): Html {
  const { days, insights } = overview;
  const periods = PERIODS.map((period) => {
    const path = withQuery("/insights", { days: period });
    return viewLink(visit, path, `${period} days`, period === days);
  });
  return page(
    visit,
    "Insights",
    html`
      <div class="bar"><h1>Insights</h1><nav class="views" aria-label="Period">${periods}</nav></div>
      ${insights && recordHtml(visit, insights)}
      ${livePanels(visit, overview)}
      <section class="panel part" id="audit">
        <h2>Audit</h2>
        <p class="quiet">Who decided what in the last ${days} days, and every change of authority.</p>
        <div class="buttons">
          ${linkButton(visit, withQuery("/insights/audit", { days }), "Read the audit")}
          <a class="button" href="${visit.base}${withQuery("/insights/audit.csv", { days })}" download>Download CSV</a>
        </div>
      </section>`,
  );
}
