// Who is away is in the ledger, and who covers for whom is in the team file. For each decision the
// absences are added to the team, so that the rules about people can read both from it.

import type { Proof } from "./actor.ts";
import type { Team } from "./team.ts";

export interface Absence {
  person: string;
  /** Without it, the absence lasts until they say that they are back. */
  until?: number;
}

export type AbsenceEvent = {
  at: number;
} /** `cover` is for the audit. Decisions read it from the team file. */ & (
  | ({ type: "person.away"; by: Proof; cover?: string } & Absence)
  /** `by` is absent if the time ran out. */
  | { type: "person.back"; by?: Proof; person: string }
);

export function evolveAbsences(all: Absence[] = [], event: AbsenceEvent) {
  const others = all.filter(({ person }) => person !== event.person);
  if (event.type === "person.back") return others;
  return [...others, { person: event.person, until: event.until }];
}

/** An absence ends by the clock, even if its end is not recorded yet. */
export function isOver({ until = Infinity }: Absence, now: number): boolean {
  return until <= now;
}

export function withAbsences(team: Team, all: Absence[], now: number): Team {
  if (all.length === 0) return team;
  const people = new Map(team.people);
  for (const away of all) {
    const person = people.get(away.person);
    if (person && !isOver(away, now))
      people.set(person.name, { ...person, away });
  }
  return { ...team, people };
}

/** Who decides in this person's place now. A cover's own cover does not inherit that. */
export function coverOf(team: Team, name: string): string | undefined {
  const person = team.people.get(name);
  return person?.away && person.cover;
}

/** These people, and the covers of those who are away. */
export function withCovers(team: Team, names: string[]): string[] {
  const covers = names.flatMap((name) => coverOf(team, name) ?? []);
  return [...new Set([...names, ...covers])];
}
