// Whom a hold's card and its reminders notify, and whom they only name.

import { type Addressee, spareResting } from "../team/quiet.ts";
import type { Person, Team } from "../team/team.ts";
import {
  approversOf,
  awaitedFor,
  chatGroupsOf,
  freeSeatOf,
} from "./deciders.ts";
import type { Hold } from "./hold.ts";
import { severityOfHold } from "./urgency.ts";

/** Someone who has left their own session running, and has no cover, wants its cards. */
function reachableFor({ dialog, requester }: Hold, person: Person): Person {
  const isOwn = dialog && person.name === requester && !person.cover;
  return isOwn ? { ...person, away: undefined } : person;
}

/** The approvers that the hold is waiting for, or those of them who are in `among`. A P0 spares none. */
export function addresseesOf(
  hold: Hold,
  team: Team,
  at: number,
  among?: string[],
): Addressee[] {
  const people = awaitedFor(hold, team, at)
    .filter((name) => !among || among.includes(name))
    .flatMap((name) => team.people.get(name) ?? [])
    .map((person) => reachableFor(hold, person))
    .map((person): Addressee => {
      const seat = freeSeatOf(hold, team, person.name, at);
      return seat === person.name ? person : { ...person, covers: seat };
    });
  if (severityOfHold(hold) === "P0") return people;
  const hasGroup = chatGroupsOf([hold], team, at).length > 0;
  const missing = Math.max(hold.ruling.terms.quorum - hold.votes.length, 1);
  return spareResting(people, hasGroup ? 0 : missing, at);
}

/** The people and the chat groups that a card lists as able to approve any of these holds. */
export function approversToShow(holds: Hold[], team: Team, at: number) {
  const names = new Set(holds.flatMap((hold) => approversOf(hold, team, at)));
  const awaited = holds.flatMap((hold) => addresseesOf(hold, team, at));
  const deciders = [...names]
    .flatMap((name) => team.people.get(name) ?? [])
    .map((person): Addressee => {
      const own = awaited.filter(({ name }) => name === person.name);
      const notified = own.find(({ isSpared }) => !isSpared);
      return notified ?? own[0] ?? { ...person, isSpared: true };
    });
  return { deciders, groups: chatGroupsOf(holds, team, at) };
}

/**
 * Where the hold's card goes. On a platform that the rule's channel lacks, it does not fall back to
 * `default`, since the rule's author did not choose those readers.
 */
export function channelOf({ ruling }: Hold, { channels }: Team) {
  return (
    channels.get(ruling.terms.channel ?? "default") ?? channels.get("default")
  );
}
