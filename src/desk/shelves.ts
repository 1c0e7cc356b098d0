// Findings of equal weight keep their order by age. So each is filed on a shelf, a sorted set of
// those with its weight and audience, and the top of a desk is among the oldest few of each shelf.
import { peopleNamed, type Team } from "../team/team.ts";
import type { Finding } from "./finding.ts";
import { steadyFactors, weightOf } from "./ranking.ts";

export interface Shelf {
  /** `pressing` is an unacknowledged P0 or P1; `away` is closed or deferred. */
  state: "pressing" | "open" | "away";
  weight: number;
  for: string[];
}

const PREFIX = "shelf:";

export function shelfOf(finding: Finding): Shelf {
  const { severity, for: audience } = finding.report;
  const action = finding.answer?.action;
  const urgent = severity === "P0" || severity === "P1";
  let state: Shelf["state"] = "away";
  if (action === undefined || action === "reopen")
    state = urgent ? "pressing" : "open";
  if (action === "ack") state = "open";
  return { state, weight: weightOf(steadyFactors(finding)), for: audience };
}

export function nameOfShelf(shelf: Shelf): string {
  return PREFIX + JSON.stringify([shelf.state, shelf.weight, ...shelf.for]);
}

export function shelvesAmong(indexNames: string[]): Shelf[] {
  return indexNames
    .filter((name) => name.startsWith(PREFIX))
    .map((name) => {
      const [state, weight, ...names] = JSON.parse(name.slice(PREFIX.length));
      return { state, weight, for: names };
    });
}

/** Whose desk it is on. What is meant for people who have all left goes to the managers. */
export function audienceOf(team: Team, names: string[]): string[] {
  const people = peopleNamed(team, names);
  return people.length > 0 ? people : team.managers;
}
