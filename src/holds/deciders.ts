// Who may approve, deny or see a hold. A decider may deny it. An approver is a decider who may also
// approve it, which a rule can forbid to the person who started the work.
//
// Each approver whom the rule names has one seat, and a vote fills one. While someone is away their
// cover may fill it, so a quorum always takes that many different people in that many different seats.

import { coverOf, withCovers } from "../team/away.ts";
import {
  areKnownApart,
  type ChatGroup,
  chatGroupsNamed,
} from "../team/chat-groups.ts";
import {
  isManager,
  type Person,
  peopleNamed,
  type Team,
} from "../team/team.ts";
import { escalationTime } from "./deadlines.ts";
import type { Asked, Hold, Vote } from "./hold.ts";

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
  return withCovers(team, peopleNamed(team, namedInRule(hold, team, at)));
}

/** The people whom the hold's escalation adds. */
export function escalatedTo({ ruling }: Asked, team: Team): string[] {
  return withCovers(team, peopleNamed(team, ruling.terms.escalate?.to ?? []));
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

/** The people who may approve the hold in their own right. A barred requester has no seat, so their cover gets none. */
export function seatsOf(hold: Asked, team: Team, at: number): string[] {
  const named = peopleNamed(team, namedInRule(hold, team, at));
  return named.filter((one) => !isBarred(hold, team, one));
}

/** The people who may approve the hold at this time. */
export function approversOf(hold: Asked, team: Team, at: number): string[] {
  const people = withCovers(team, seatsOf(hold, team, at));
  return people.filter((one) => !isBarred(hold, team, one));
}

/** The first of the seats that this person may fill: their own, or else that of someone whom they cover for. */
function seatAmong(seats: string[], team: Team, person: string) {
  if (seats.includes(person)) return person;
  return seats.find((seat) => coverOf(team, seat) === person);
}

/** The seat that an approver's vote would fill. Undefined if each that they may fill has its vote. */
export function freeSeatOf(hold: Hold, team: Team, person: string, at: number) {
  const filled = hold.votes.map((vote) => vote.covers ?? vote.person);
  const free = seatsOf(hold, team, at).filter((one) => !filled.includes(one));
  return seatAmong(free, team, person);
}

/** In whose place a decider would deny the hold. That is their own if the rule names them. */
export function placeOfDenier(
  hold: Asked,
  team: Team,
  person: string,
  at: number,
) {
  const named = peopleNamed(team, namedInRule(hold, team, at));
  return seatAmong(named, team, person);
}

/** A cover's vote outlasts the absence, but not the line of the team file that made them the cover. */
export function stillCounts(vote: Vote, hold: Asked, team: Team): boolean {
  const { person, covers, at } = vote;
  if (covers && team.people.get(covers)?.cover !== person) return false;
  return (
    seatsOf(hold, team, at).includes(covers ?? person) &&
    !isBarred(hold, team, person)
  );
}

/** A pending hold can have enough votes if its quorum was lowered. It still needs one more press to be approved. */
export function hasQuorum({ state, votes, ruling }: Hold): boolean {
  return state.status === "pending" && votes.length >= ruling.terms.quorum;
}

/** The approvers that the hold is waiting for: those who have not voted or, once it has its quorum, all of them. */
export function awaitedFor(hold: Hold, team: Team, at: number): string[] {
  const approvers = approversOf(hold, team, at);
  if (hold.votes.length === 0) return approvers;
  return approvers.filter((one) =>
    hold.votes.some(({ person }) => person === one)
      ? hasQuorum(hold)
      : freeSeatOf(hold, team, one, at),
  );
}

/** Someone who voted as a cover can still see what they voted on. */
export function maySee(
  hold: Asked | Hold,
  team: Team,
  person: string,
  at: number,
) {
  const { state, votes = [] }: Partial<Hold> = "state" in hold ? hold : {};
  const cast = state?.status === "denied" ? [...votes, state.denial] : votes;
  return (
    isManager(team, person) ||
    person === hold.requester ||
    cast.some((vote) => vote.covers && vote.person === person) ||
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
  const people = seatsOf(hold, team, at).flatMap(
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
