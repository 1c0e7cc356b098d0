import { isManager, peopleNamed, type Team } from "../team/team.ts";
import { escalationTime } from "./deadlines.ts";
import type { Asked, Hold } from "./hold.ts";

/** Who may deny a hold at that time. */
export function decidersOf(hold: Asked, team: Team, at: number): string[] {
  const { approvers, escalate } = hold.ruling.terms;
  // The requester is one person: a relay must not widen the circle by naming a group.
  const requester =
    hold.requester && team.people.has(hold.requester) ? [hold.requester] : [];
  const names = approvers ?? [...team.managers, ...requester];
  const escalated = escalate && at >= (escalationTime(hold) ?? Infinity);
  return peopleNamed(team, escalated ? [...names, ...escalate.to] : names);
}

/** A relay may have named them by a chat id that the team file gained only later. */
function isRequester({ requester }: Asked, team: Team, name: string): boolean {
  const chatIds = Object.values(team.people.get(name)?.chatIds ?? {});
  const ids = chatIds.map((id) => id.toLowerCase());
  return requester !== undefined && [name, ...ids].includes(requester);
}

/** Whether they started the work, and its rule wants someone else's approval. */
export function isBarred(hold: Asked, team: Team, name: string): boolean {
  return !hold.ruling.terms.selfApprove && isRequester(hold, team, name);
}

/** Who may approve it: the same people, less a requester whom the rule bars. */
export function approversOf(hold: Asked, team: Team, at: number): string[] {
  return decidersOf(hold, team, at).filter((one) => !isBarred(hold, team, one));
}

/** Pending with enough votes, as after a quorum is lowered. Only a press can approve it. */
export function hasQuorum({ state, votes, ruling }: Hold): boolean {
  return state.status === "pending" && votes.length >= ruling.terms.quorum;
}

/** The approvers whose press it waits for: those yet to vote, or any once it has its quorum. */
export function awaitedFor(hold: Hold, team: Team, at: number): string[] {
  const voters = hasQuorum(hold) ? [] : hold.votes.map((vote) => vote.person);
  return approversOf(hold, team, at).filter((one) => !voters.includes(one));
}

export function maySee(hold: Hold, team: Team, person: string, at: number) {
  return (
    isManager(team, person) ||
    person === hold.requester ||
    decidersOf(hold, team, at).includes(person)
  );
}
