// Who may approve, deny or see a hold. A decider may deny it. An approver is a decider who may also
// approve it, which a rule can forbid to the person who started the work.

import {
  areKnownApart,
  type ChatGroup,
  chatGroupsNamed,
} from "../team/chat-groups.ts";
import { type Addressee, spareResting } from "../team/quiet.ts";
import {
  isManager,
  type Person,
  peopleNamed,
  type Team,
} from "../team/team.ts";
import { escalationTime } from "./deadlines.ts";
import type { Asked, Hold, Vote } from "./hold.ts";
import { severityOfHold } from "./urgency.ts";

/** The people and groups that the hold's rule names at this time. */
function namedInRule(hold: Asked, team: Team, at: number): string[] {
  const { approvers, escalate } = hold.ruling.terms;
  // Only a listed person counts as the requester, or a relay could add deciders by naming a group.
  const requester =
    hold.requester && team.people.has(hold.requester) ? [hold.requester] : [];
  const names = approvers ?? [...team.managers, ...requester];
  const escalated = escalate && at >= (escalationTime(hold) ?? Infinity);
  return escalated ? [...names, ...escalate.to] : names;
}

/** The people who may deny the hold at this time. */
export function decidersOf(hold: Asked, team: Team, at: number): string[] {
  return peopleNamed(team, namedInRule(hold, team, at));
}

/** The chat groups whose members may decide any of these holds at this time. */
export function chatGroupsOf(
  holds: Asked[],
  team: Team,
  at: number,
): ChatGroup[] {
  if (team.chatGroups.size === 0) return [];
  return chatGroupsNamed(
    team,
    holds.flatMap((one) => namedInRule(one, team, at)),
  );
}

/** Names these people and the hold's chat groups, for a message such as "Ask ana or someone in oncall". */
export function whomToAsk(
  people: string[],
  hold: Asked,
  team: Team,
  at: number,
): string {
  const listed = people.filter((name) => !team.people.get(name)?.isGuest);
  const groups = chatGroupsOf([hold], team, at);
  return [...listed, ...groups.map(({ name }) => `someone in ${name}`)].join(
    " or ",
  );
}

/** A relay may have named the requester by a chat id that was added to the team file only later. */
function isRequester({ requester }: Asked, team: Team, name: string): boolean {
  const chatIds = Object.values(team.people.get(name)?.chatIds ?? {});
  const ids = chatIds.map((id) => id.toLowerCase());
  return requester !== undefined && [name, ...ids].includes(requester);
}

/**
 * Whether a requester who is not in the team file looks like this person: `ana@example.com`,
 * `<@U0ANA>`, or one of her groups.
 */
function resembles(requester: string, team: Team, person: Person): boolean {
  const asWords = (text: string) =>
    ` ${text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim()} `;
  const words = asWords(requester.replace(/(?<=\w)@.*/s, ""));
  const names = [person.name, ...Object.values(person.chatIds)];
  return (
    names.some((name) => words.includes(asWords(name))) ||
    peopleNamed(team, [requester]).includes(person.name)
  );
}

/** Whether this person cannot be told apart from the requester, as when they have no chat platform in common. */
export function mayBeRequester(hold: Asked, team: Team, name: string): boolean {
  const person = team.people.get(name);
  const { requester } = hold;
  if (!person || requester === undefined) return false;
  const known = [...team.people.values()].find((one) =>
    isRequester(hold, team, one.name),
  );
  if (known) return known.name !== name && !areKnownApart(person, known);
  if (person.isGuest || resembles(requester, team, person)) return true;
  return [...team.accountShapes].some(
    ([platform, shape]) => shape.test(requester) && !person.chatIds[platform],
  );
}

/** An earlier vote that this same person may have cast from another chat platform. */
export function possibleDoubleVote(votes: Vote[], team: Team, name: string) {
  const person = team.people.get(name);
  return votes.find((vote) => {
    const voter = team.people.get(vote.person);
    return (
      person && voter && vote.person !== name && !areKnownApart(person, voter)
    );
  });
}

/** Whether the person started the work, or may have, and the rule wants someone else's approval. */
export function isBarred(hold: Asked, team: Team, name: string): boolean {
  if (hold.ruling.terms.selfApprove) return false;
  return isRequester(hold, team, name) || mayBeRequester(hold, team, name);
}

/** The people who may approve the hold at this time. */
export function approversOf(hold: Asked, team: Team, at: number): string[] {
  return decidersOf(hold, team, at).filter((one) => !isBarred(hold, team, one));
}

/** A pending hold can have enough votes if its quorum was lowered. It still needs one more press to be approved. */
export function hasQuorum({ state, votes, ruling }: Hold): boolean {
  return state.status === "pending" && votes.length >= ruling.terms.quorum;
}

/** The approvers that the hold is waiting for: those who have not voted or, once it has its quorum, all of them. */
export function awaitedFor(hold: Hold, team: Team, at: number): string[] {
  const voters = hasQuorum(hold) ? [] : hold.votes.map((vote) => vote.person);
  return approversOf(hold, team, at).filter((one) => !voters.includes(one));
}

export function maySee(hold: Asked, team: Team, person: string, at: number) {
  return (
    isManager(team, person) ||
    person === hold.requester ||
    decidersOf(hold, team, at).includes(person)
  );
}

/** Whether everyone who is shown the card of `later` may also see the card of `earlier`. */
export function hasSameReaders(earlier: Hold, later: Hold, team: Team) {
  const channel = earlier.ruling.terms.channel ?? "default";
  if (channel !== (later.ruling.terms.channel ?? "default")) return false;
  if (team.channels.has(channel)) return true;
  // Without a channel, a card goes to each decider, including those that an escalation adds.
  const names = namedInRule(earlier, team, earlier.openedAt);
  return namedInRule(later, team, Infinity).every(
    (name) =>
      names.includes(name) ||
      (!team.chatGroups.has(name) &&
        peopleNamed(team, [name]).every((person) =>
          maySee(earlier, team, person, earlier.openedAt),
        )),
  );
}

/** The most votes that a hold can get. A guest's vote counts only together with votes from the guest's own platform. */
function mostVotes(hold: Asked, team: Team, at: number): number {
  const people = approversOf(hold, team, at).flatMap(
    (name) => team.people.get(name) ?? [],
  );
  const platforms = new Set(people.flatMap((one) => Object.keys(one.chatIds)));
  return Math.max(
    people.filter(({ isGuest }) => !isGuest).length,
    ...[...platforms].map(
      (platform) => people.filter(({ chatIds }) => chatIds[platform]).length,
    ),
  );
}

/** Undefined unless nobody can approve the hold now, or too few people can even after its escalation. */
export function describeMissingApprovers(
  hold: Asked & { expiresAt: number },
  team: Team,
  now: number,
): string | undefined {
  const { quorum, approvers = ["managers"] } = hold.ruling.terms;
  const at = mostVotes(hold, team, now) === 0 ? now : hold.expiresAt - 1;
  const votes = mostVotes(hold, team, at);
  if (votes >= quorum) return undefined;
  const needed = quorum === 1 ? "1 approval" : `${quorum} approvals`;
  const available = votes === 0 ? "nobody" : `only ${votes}`;
  const sentence = `The rule needs ${needed} from ${approvers.join(" or ")}, and ${available} can give one.`;
  const barsSomeone =
    approversOf(hold, team, at).length < decidersOf(hold, team, at).length;
  return barsSomeone
    ? `${sentence} It bars the requester, and anyone who may be the requester.`
    : sentence;
}

/** The approvers that the hold is waiting for, of whom a P0 spares none. */
export function addresseesOf(hold: Hold, team: Team, at: number): Addressee[] {
  const people = awaitedFor(hold, team, at).flatMap(
    (name) => team.people.get(name) ?? [],
  );
  if (severityOfHold(hold) === "P0") return people;
  const hasGroup = chatGroupsOf([hold], team, at).length > 0;
  const missing = Math.max(hold.ruling.terms.quorum - hold.votes.length, 1);
  return spareResting(people, hasGroup ? 0 : missing, at);
}

/** The people and the chat groups that a card lists as able to approve any of these holds. */
export function approversToShow(holds: Hold[], team: Team, at: number) {
  const names = new Set(holds.flatMap((hold) => approversOf(hold, team, at)));
  const notified = new Set(
    holds
      .flatMap((hold) => addresseesOf(hold, team, at))
      .flatMap(({ name, isSpared }) => (isSpared ? [] : name)),
  );
  const deciders = [...names]
    .flatMap((name) => team.people.get(name) ?? [])
    .map(
      (one): Addressee =>
        notified.has(one.name) ? one : { ...one, isSpared: true },
    );
  return { deciders, groups: chatGroupsOf(holds, team, at) };
}
