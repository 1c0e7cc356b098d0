import {
  CallsByRule,
  type RuleStats,
  soundsDestructive,
} from "../../../src/reports/stats.ts";
import { callsOf } from "../../../src/reports/stream.ts";
import { formatDuration, SECOND } from "../../../src/time/duration.ts";
import { columns, type Output, print } from "../../terminal/print.ts";
import { type Filters, withSource } from "./source.ts";

const timeOf = ({ median_seconds: seconds }: RuleStats) =>
  seconds === null ? "-" : formatDuration(seconds * SECOND);

const nameOf = ({ rule, tool, place }: RuleStats) =>
  `${tool ? `${tool} under ` : ""}${rule} (${place})`;

const adviceOn = ({ tool, rule }: RuleStats) =>
  soundsDestructive(tool ?? rule)
    ? "It may destroy something, so check that they read what they approve."
    : "It is a candidate for always_run: see `desk policy suggest`.";

function linesOf({ rules }: { rules: RuleStats[] }): string[] {
  if (rules.length === 0) return ["No call was held in this period."];
  const table = columns([
    [
      "asks",
      "approved",
      "denied",
      "expired",
      "by grant",
      "approval rate",
      "median time",
      "rule",
    ],
    ...rules.map((one) => [
      ...[one.asks, one.approved, one.denied, one.expired, one.granted].map(
        String,
      ),
      one.approval_rate === null
        ? "-"
        : `${Math.round(one.approval_rate * 100)}%`,
      timeOf(one),
      nameOf(one),
    ]),
  ]);
  const stamps = rules
    .filter((one) => one.rubber_stamp)
    .flatMap((one) => [
      "",
      `Rubber stamp: ${nameOf(one)}`,
      `  People said yes all ${one.approved} times, typically within ${timeOf(one)}. ${adviceOn(one)}`,
    ]);
  return [...table, ...stamps];
}

export function showStats(options: Filters & Output) {
  return withSource(async (source) => {
    const byRule = new CallsByRule();
    for await (const row of callsOf(source.log(options))) byRule.add(row);
    print(options, { rules: byRule.stats() }, linesOf);
  });
}
