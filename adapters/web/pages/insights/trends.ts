import { counted } from "../../../../src/cards/message/message.ts";
import type { Insights } from "../../../../src/operations/oversight/insights.ts";
import {
  sumOf,
  totalOf,
  unaskedShare,
  WAIT_BUCKETS,
} from "../../../../src/reports/counter.ts";
import { formatDuration, SECOND } from "../../../../src/time/duration.ts";
import { type Content, type Html, html } from "../../html.ts";
import { VERDICT_NAMES } from "../activity.ts";
import { notice, type Visit } from "../elements.ts";
import { localTime, timeHtml } from "../spans.ts";
import { figure } from "../table.ts";
import { plotHtml } from "./plot.ts";

export const secondsText = (seconds: number) =>
  formatDuration(seconds * SECOND);

const dayLabel = (visit: Visit, start: number) =>
  localTime(visit, start).toFormat("d MMM");

function callsPlot(visit: Visit, { byDay }: Insights): Html {
  const all = byDay.total;
  return plotHtml({
    title: "Calls by day",
    summary: `${counted(totalOf(all), "call")}: ${figure(all.allow)} ran unasked, ${figure(all.ask)} held, ${figure(all.block)} blocked.`,
    axisName: "Day",
    series: Object.entries(VERDICT_NAMES).map(([cssClass, name]) => ({
      name,
      cssClass,
    })),
    columns: byDay.days.map(({ start, counter }) => ({
      label: dayLabel(visit, start),
      values: [counter.allow, counter.ask, counter.block],
    })),
  });
}

function sharePlot(visit: Visit, { byDay, completeSince = 0 }: Insights): Html {
  // If the log has dropped a day's allowed calls, its share would wrongly be 0, so that day is left out.
  const complete = byDay.days.filter(({ start }) => start >= completeSince);
  const share = unaskedShare(sumOf(complete.map(({ counter }) => counter)));
  return plotHtml({
    title: "Share that ran unasked",
    summary:
      share === undefined
        ? "No day with calls is complete in the log."
        : `${share}% of calls ran without asking anyone.`,
    axisName: "Day",
    series: [{ name: VERDICT_NAMES.allow, cssClass: "allow" }],
    columns: byDay.days.map((day) => ({
      label: dayLabel(visit, day.start),
      values: [complete.includes(day) ? unaskedShare(day.counter) : undefined],
    })),
    isPercent: true,
  });
}

function waitsPlot({ byDay }: Insights): Content {
  const { medianSeconds: median, decided, waits } = byDay.total;
  if (median === null) {
    return html`<section class="panel part"><h2>Time to decide</h2><p class="quiet">Nobody decided a call in this period.</p></section>`;
  }
  return plotHtml({
    title: "Time to decide",
    summary: `${counted(decided, "decision")}, with a median of ${secondsText(median)}.`,
    axisName: "Time",
    series: [{ name: "Decisions", cssClass: "ask" }],
    columns: WAIT_BUCKETS.map((under, index) => ({
      label: under === Infinity ? "longer" : `< ${secondsText(under)}`,
      values: [waits[index]],
    })),
  });
}

export function trendsHtml(visit: Visit, insights: Insights): Html {
  const { completeSince } = insights;
  const warning =
    completeSince &&
    html`The log is full, so most allowed and blocked calls from before ${timeHtml(visit, completeSince, "clock")} are not counted.`;
  return html`
    ${warning ? notice("neutral", warning) : undefined}
    ${callsPlot(visit, insights)}
    <div class="pair">${sharePlot(visit, insights)}${waitsPlot(insights)}</div>`;
}
