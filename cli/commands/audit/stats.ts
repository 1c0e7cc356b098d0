import {
  CallsByRule,
  type RuleStats,
  soundsDestructive,
} from "../../../src/reports/stats.ts";
import { callsOf } from "../../../src/reports/stream.ts";
import { formatDuration, SECOND } from "../../../src/time/duration.ts";
import {
  columns,
  type Lines,
  type Output,
  print,
} from "../../terminal/print.ts";
import { type Filters, withSource } from "./source.ts";

const timeOf = ({ median_seconds: seconds }: RuleStats) =>
  seconds === null ? "-" : formatDuration(seconds * SECOND);

const nameOf = ({ rule, tool, place }: RuleStats) =>
  `${tool ? `${tool} under ` : ""}${rule} (${place})`;

const adviceOn = ({ tool, rule }: RuleStats) =>
  soundsDestructive(tool ?? rule)
    ? "It may destroy something, so check that they read what they approve."
    : "It is a candidate for always_run: see `desk policy suggest`.";

const rateOf = ({ approval_rate: rate }: RuleStats) =>
  rate === null ? "-" : `${Math.round(rate * 100)}%`;

const COLUMNS: Record<string, (rule: RuleStats) => string | number> = {
  asks: (rule) => rule.asks,
  approved: (rule) => rule.approved,
  denied: (rule) => rule.denied,
  expired: (rule) => rule.expired,
  "by grant": (rule) => rule.granted,
  "approval rate": rateOf,
  "median time": timeOf,
  rule: nameOf,
};

function linesOf({ rules }: { rules: RuleStats[] }): Lines {
  if (rules.length === 0) return "No call was held in this period.";
  const rows = rules.map((rule) =>
    Object.values(COLUMNS).map((cellOf) => String(cellOf(rule))),
  );
  const stamps = rules
    .filter((one) => one.rubber_stamp)
    .map((one) => [
      "",
      `Rubber stamp: ${nameOf(one)}`,
      `  People said yes all ${one.approved} times, typically within ${timeOf(one)}. ${adviceOn(one)}`,
    ]);
  return [columns([Object.keys(COLUMNS), ...rows]), stamps];
}

export function showStats(options: Filters & Output) {
  return withSource(async (source) => {
    const byRule = new CallsByRule();
    for await (const row of callsOf(source.log(options))) byRule.add(row);
    print(options, { rules: byRule.stats() }, linesOf);
  });
}
