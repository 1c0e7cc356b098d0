// Findings of equal weight keep their order by age. So each is filed in a sorted set of those with
// its weight and audience, and the top of a desk is among the oldest few of each such group.
import type { Finding } from "../findings/finding.ts";
import { steadyFactors, WEIGHTS, weightOf } from "./ranking.ts";

export interface RankGroup {
  /** `pressing` is an unacknowledged P0 or P1; `away` is closed or deferred. */
  state: "pressing" | "open" | "away";
  weight: number;
  for: string[];
}

/** As it is stored. */
const PREFIX = "shelf:";

export function rankGroupOf(finding: Finding): RankGroup {
  const { severity, for: audience } = finding.report;
  const action = finding.answer?.action;
  const urgent = severity === "P0" || severity === "P1";
  let state: RankGroup["state"] = "away";
  if (action === undefined || action === "reopen")
    state = urgent ? "pressing" : "open";
  if (action === "ack") state = "open";
  return { state, weight: weightOf(steadyFactors(finding)), for: audience };
}

/** P1s can weigh as much as P0s, and then they share a group. */
export function mayHoldP0({ state, weight }: RankGroup): boolean {
  const weights = [1, ...Object.values(WEIGHTS.kinds)]
    .map((kind) => WEIGHTS.severity.P0 * kind)
    .flatMap((narrow) => [narrow, narrow * WEIGHTS.blast]);
  return state === "pressing" && weights.includes(weight);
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
