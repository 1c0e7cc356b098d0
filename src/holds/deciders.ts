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

function namesOf(hold: Asked, team: Team, at: number): string[] {
  const { approvers, escalate } = hold.ruling.terms;
  // The requester is one person: a relay must not widen the circle by naming a group.
  const requester =
    hold.requester && team.people.has(hold.requester) ? [hold.requester] : [];
  const names = approvers ?? [...team.managers, ...requester];
  const escalated = escalate && at >= (escalationTime(hold) ?? Infinity);
  return escalated ? [...names, ...escalate.to] : names;
}

/** Who may deny a hold at that time. */
export function decidersOf(hold: Asked, team: Team, at: number): string[] {
  return peopleNamed(team, namesOf(hold, team, at));
}

/** The chat groups whose members may decide any of these at that time. */
export function chatGroupsOf(
  holds: Asked[],
  team: Team,
  at: number,
): ChatGroup[] {
  if (team.chatGroups.size === 0) return [];
  return chatGroupsNamed(
    team,
    holds.flatMap((one) => namesOf(one, team, at)),
  );
}

/** Whom a refusal sends a person to: those who are listed, and the chat groups. */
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

/** A relay may have named them by a chat id that the team file gained only later. */
function isRequester({ requester }: Asked, team: Team, name: string): boolean {
  const chatIds = Object.values(team.people.get(name)?.chatIds ?? {});
  const ids = chatIds.map((id) => id.toLowerCase());
  return requester !== undefined && [name, ...ids].includes(requester);
}

/** Whether a requester that the team file lacks still points at them: `ana@example.com`, `<@U0ANA>`, or a group of theirs. */
function pointsAt(requester: string, team: Team, person: Person): boolean {
  const spaced = (text: string) =>
    ` ${text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim()} `;
  const words = spaced(requester.replace(/(?<=\w)@.*/s, ""));
  const names = [person.name, ...Object.values(person.chatIds)];
  return (
    names.some((name) => words.includes(spaced(name))) ||
    peopleNamed(team, [requester]).includes(person.name)
  );
}

/** Whether the desk cannot tell them apart from the requester, as when only one has an account on a platform. */
export function mayBeRequester(hold: Asked, team: Team, name: string): boolean {
  const person = team.people.get(name);
  const { requester } = hold;
  if (!person || requester === undefined) return false;
  const known = [...team.people.values()].find((one) =>
    isRequester(hold, team, one.name),
  );
  if (known) return known.name !== name && !areKnownApart(person, known);
  if (person.isGuest || pointsAt(requester, team, person)) return true;
  return [...team.accountShapes].some(
    ([platform, shape]) => shape.test(requester) && !person.chatIds[platform],
  );
}

/** An earlier vote that could be this person's own, from another platform. */
export function possibleTwin(votes: Vote[], team: Team, name: string) {
  const person = team.people.get(name);
  return votes.find((vote) => {
    const voter = team.people.get(vote.person);
    return (
      person && voter && vote.person !== name && !areKnownApart(person, voter)
    );
  });
}

/** Whether they started the work, or may have, and its rule wants someone else's approval. */
export function isBarred(hold: Asked, team: Team, name: string): boolean {
  if (hold.ruling.terms.selfApprove) return false;
  return isRequester(hold, team, name) || mayBeRequester(hold, team, name);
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

/** Whether everyone who is shown the card of `later` could be shown that of `earlier`. */
export function hasSameReaders(earlier: Hold, later: Hold, team: Team) {
  const [channel, laterChannel] = [earlier, later].map(
    ({ ruling }) => ruling.terms.channel ?? "default",
  );
  if (channel !== laterChannel) return false;
  if (team.channels.has(channel as string)) return true;
  // With no channel, a card goes to those who may decide it, also after an escalation.
  const names = namesOf(earlier, team, earlier.openedAt);
  return namesOf(later, team, Infinity).every(
    (name) =>
      names.includes(name) ||
      (!team.chatGroups.has(name) &&
        peopleNamed(team, [name]).every((person) =>
          maySee(earlier, team, person, earlier.openedAt),
        )),
  );
}

/** The most votes that a call can get. A guest's counts only beside those of people on the guest's platform. */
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

/** Says so if nobody can approve the call now, or if too few can even after its escalation. */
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
  const shortage = `The rule needs ${needed} from ${approvers.join(" or ")}, and ${votes === 0 ? "nobody" : `only ${votes}`} can give one.`;
  const barsSomeone =
    approversOf(hold, team, at).length < decidersOf(hold, team, at).length;
  return barsSomeone
    ? `${shortage} It bars the requester, and anyone who may be the requester.`
    : shortage;
}
