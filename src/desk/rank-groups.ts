// Findings of equal weight never change order, because only age sets them apart. So each finding is
// indexed by age within a group of the same weight and audience, and the top of a desk can be found
// among the oldest few of each group.
import type { Finding } from "../findings/finding.ts";
import { fixedFactors, weightOf } from "./ranking.ts";

export interface RankGroup {
  /** `pressing` is an unacknowledged P0 or P1; `away` is closed or deferred. */
  state: "pressing" | "open" | "away";
  weight: number;
  for: string[];
}

/** The start of a group's index name in Redis. */
const PREFIX = "shelf:";

export function rankGroupOf(finding: Finding): RankGroup {
  const { severity, for: audience } = finding.report;
  const action = finding.answer?.action;
  const urgent = severity === "P0" || severity === "P1";
  let state: RankGroup["state"] = "away";
  if (action === undefined || action === "reopen")
    state = urgent ? "pressing" : "open";
  if (action === "ack") state = "open";
  return { state, weight: weightOf(fixedFactors(finding)), for: audience };
}

export function indexOfGroup(group: RankGroup): string {
  return PREFIX + JSON.stringify([group.state, group.weight, ...group.for]);
}

export function rankGroupsAmong(indexNames: string[]): RankGroup[] {
  return indexNames
    .filter((name) => name.startsWith(PREFIX))
    .map((name) => {
      const [state, weight, ...names] = JSON.parse(name.slice(PREFIX.length));
      return { state, weight, for: names };
    });
}
