import { DateTime } from "luxon";
import { counted, time } from "../../../../src/cards/message/message.ts";
import type { Insights } from "../../../../src/operations/oversight/insights.ts";
import {
  sumOf,
  totalOf,
  unaskedShare,
  WAITS,
} from "../../../../src/reports/trends.ts";
import { formatDuration, SECOND } from "../../../../src/time/duration.ts";
import { type Content, type Html, html } from "../../html.ts";
import { VERDICT_NAMES } from "../activity.ts";
import { notice, type Visit } from "../frame.ts";
import { spansHtml } from "../spans.ts";
import { figure } from "../table.ts";
import { plotHtml } from "./plot.ts";

export const secondsText = (seconds: number) =>
  formatDuration(seconds * SECOND);

function dayLabel(visit: Visit, start: number): string {
  const zone = visit.viewer?.timezone;
  return DateTime.fromMillis(start, { zone, locale: "en-GB" }).toFormat(
    "d MMM",
  );
}

function callsPlot(visit: Visit, { trends }: Insights): Html {
  const all = sumOf(trends.days);
  return plotHtml({
    title: "Calls by day",
    summary: `${counted(totalOf(all), "call")}: ${figure(all.allow)} ran unasked, ${figure(all.ask)} held, ${figure(all.block)} blocked.`,
    across: "Day",
    series: Object.entries(VERDICT_NAMES).map(([look, name]) => ({
      name,
      look,
    })),
    columns: trends.days.map(({ start, allow, ask, block }) => ({
      label: dayLabel(visit, start),
      values: [allow, ask, block],
    })),
  });
}

function sharePlot(visit: Visit, { trends, wholeSince = 0 }: Insights): Html {
  // A day that has lost its allowed calls would seem to have asked about everything.
  const whole = trends.days.filter(({ start }) => start >= wholeSince);
  const share = unaskedShare(sumOf(whole));
  return plotHtml({
    title: "Share that ran unasked",
    summary:
      share === undefined
        ? "No day with calls is whole in the log."
        : `${share}% of calls ran without asking anyone.`,
    across: "Day",
    series: [{ name: VERDICT_NAMES.allow, look: "allow" }],
    columns: trends.days.map((day) => ({
      label: dayLabel(visit, day.start),
      values: [whole.includes(day) ? unaskedShare(day) : undefined],
    })),
    isPercent: true,
  });
}

function waitsPlot({ trends }: Insights): Content {
  const median = trends.medianSeconds();
  if (median === undefined) {
    return html`<section class="panel part"><h2>Time to decide</h2><p class="quiet">Nobody decided a call in this period.</p></section>`;
  }
  const counts = trends.waits();
  const decisions = counts.reduce((sum, count) => sum + count);
  return plotHtml({
    title: "Time to decide",
    summary: `${counted(decisions, "decision")}, with a median of ${secondsText(median)}.`,
    across: "Time",
    series: [{ name: "Decisions", look: "ask" }],
    columns: WAITS.map((under, index) => ({
      label: under === Infinity ? "longer" : `< ${secondsText(under)}`,
      values: [counts[index]],
    })),
  });
}

export function trendsHtml(visit: Visit, insights: Insights): Html {
  const { wholeSince } = insights;
  const cut =
    wholeSince &&
    spansHtml(visit, [
      "The log is full, so most allowed and blocked calls from before ",
      time(wholeSince),
      " are not counted.",
    ]);
  return html`
    ${cut ? notice("neutral", cut) : undefined}
    ${callsPlot(visit, insights)}
    <div class="pair">${sharePlot(visit, insights)}${waitsPlot(insights)}</div>`;
}
