// The rules for approving, denying and undoing. Each function returns the changes to make, or why not.

import { Refusal } from "../refusal.ts";
import type { Act } from "../team/actor.ts";
import { isManager, type Team } from "../team/team.ts";
import {
  approversOf,
  decidersOf,
  freeSeatOf,
  isBarred,
  mayBeRequester,
  placeOfDenier,
  possibleDoubleVote,
  whomToAsk,
} from "./deciders.ts";
import { type Cast, type HoldChange, timeToCollect } from "./events.ts";
import type { Approval, Hold, Vote } from "./hold.ts";
import type { Snapshot } from "./refresh.ts";

/** Who approved or denied it. Empty while nobody has. */
export function decidedBy({ state, votes }: Hold): string[] {
  if (state.status === "denied") return [state.denial.person];
  return "approval" in state ? votes.map((vote) => vote.person) : [];
}

/** What has become of a hold, in words for someone who acts on it too late. */
export function describeState(hold: Hold): string {
  const people = decidedBy(hold).join(" and ");
  switch (hold.state.status) {
    case "pending":
      return "This call is still waiting for a decision.";
    case "approved":
      return `This call was already approved by ${people}.`;
    case "used":
    case "succeeded":
    case "failed":
      return `This call was already approved by ${people}, and the agent has used the approval.`;
    case "allowed":
      return "This call needed no decision in the end: the policy allowed it, and it was released.";
    case "lapsed":
      return `This call was approved by ${people}, but the approval lapsed before the agent collected it.`;
    case "denied":
      return `This call was already denied by ${people}.`;
    case "expired":
      return "This call expired before it was decided. The agent can ask again.";
    case "cancelled":
      return "This call was cancelled by the agent.";
    case "blocked":
      return `This call was blocked: ${hold.state.reason.why}.`;
  }
}

/** A person pressed the same button twice. Nothing changes, and surfaces show it as a success. */
export class RepeatedPress extends Refusal {
  readonly hold: Hold;

  constructor(hold: Hold) {
    super("conflict", `Your earlier press counted. ${describeState(hold)}`);
    this.hold = hold;
  }
}

const BARRED =
  "You started this work, and its rule needs someone else's approval.";

const MAY_BE_BARRED =
  "This call's rule needs an approval from someone who did not start the work, and the desk cannot tell you apart from the person who did. A manager can fix that by listing you both under people in the team file.";

export function whyBarred(hold: Hold, team: Team, person: string): string {
  return mayBeRequester(hold, team, person) ? MAY_BE_BARRED : BARRED;
}

export function hasVoted({ votes }: Hold, person: string): boolean {
  return votes.some((vote) => vote.person === person);
}

/** `round` is the one that a button was drawn in. A press that names none means the current round. */
function isCurrentRound(hold: Hold, round: number | undefined): boolean {
  return round === undefined || round === hold.round;
}

const UNDO_FIRST =
  "Until the agent collects the approval, whoever gave it, or a manager, can undo it.";
const SEAT_FILLED =
  "A person and their cover share one vote, and it has been given. This call needs someone else's approval.";
const STALE_VOTE =
  "That button is from before this call was reopened. Use the current card.";
const STALE_UNDO =
  "That button is for an earlier decision. Use the current card.";

/** `seat` is the person in whose place the vote is cast, who may be the voter. */
function cast({ ruling }: Hold, given: Vote, seat?: string): Cast {
  const vote = { ...given, covers: seat === given.person ? undefined : seat };
  return { vote, rule: ruling.reason.rule, policy: ruling.policy };
}

/** Why this person may not vote now, if they may not. */
export function checkVote(
  hold: Hold,
  person: string,
  action: "approve" | "deny",
  round: number | undefined,
  { team, now }: Pick<Snapshot, "team" | "now">,
): Refusal | undefined {
  const peopleOf = action === "approve" ? approversOf : decidersOf;
  const entitled = peopleOf(hold, team, now);
  if (!entitled.includes(person)) {
    const cause =
      action === "approve" && isBarred(hold, team, person)
        ? whyBarred(hold, team, person)
        : "You may not decide this call.";
    const others = whomToAsk(entitled, hold, team, now);
    return new Refusal("forbidden", others ? `${cause} Ask ${others}.` : cause);
  }
  if (hold.state.status !== "pending") {
    const { status } = hold.state;
    // The same person is making the same decision again, and it still holds.
    const isRepeated =
      decidedBy(hold).includes(person) &&
      isCurrentRound(hold, round) &&
      (status === "denied") === (action === "deny") &&
      status !== "lapsed";
    if (isRepeated) return new RepeatedPress(hold);
    const canBeStopped =
      action === "deny" && status === "approved" && !hold.queue;
    const hint = canBeStopped ? ` ${UNDO_FIRST}` : "";
    return new Refusal("conflict", describeState(hold) + hint);
  }
  if (isCurrentRound(hold, round)) return undefined;
  return new Refusal("conflict", STALE_VOTE);
}

export function approve(
  hold: Hold,
  vote: Vote,
  round: number | undefined,
  snapshot: Snapshot,
): HoldChange[] | Refusal {
  const { now, pauses } = snapshot;
  const refusal = checkVote(hold, vote.person, "approve", round, snapshot);
  if (refusal) return refusal;
  // The owner's token acts as the first manager. If that changes between two votes, they are still one person's.
  const sameToken = hold.votes.find(
    ({ token, person }) =>
      token && token === vote.token && person !== vote.person,
  );
  if (sameToken) {
    return new Refusal(
      "forbidden",
      `This token has already voted as ${sameToken.person}. Approve with a token or chat account of your own.`,
    );
  }

  const samePerson = possibleDoubleVote(hold.votes, snapshot.team, vote.person);
  if (samePerson) {
    return new Refusal(
      "forbidden",
      `${samePerson.person} has voted, and the desk cannot tell that you are someone else, so your vote did not count. Vote on the platform where they did, or have a manager list you both under people in the team file.`,
    );
  }

  const changes: HoldChange[] = [];
  const votes = [...hold.votes];
  if (!hasVoted(hold, vote.person)) {
    const seat = freeSeatOf(hold, snapshot.team, vote.person, now);
    if (!seat) return new Refusal("conflict", SEAT_FILLED);
    const voted = cast(hold, vote, seat);
    votes.push(voted.vote);
    changes.push({ type: "hold.voted", ...voted });
  }
  if (votes.length >= hold.ruling.terms.quorum) {
    const covered = votes.flatMap(({ covers }) => covers ?? []);
    changes.push({
      type: "hold.approved",
      by: votes.map(({ person }) => person),
      covered: covered.length > 0 ? covered : undefined,
      validUntil: now + timeToCollect(hold),
      pausesSeen: pauses.made,
    });
  }
  return changes;
}

/** Adds fields to the `hold.approved` among the changes that `approve` returned. */
export function amendApproval(
  changes: HoldChange[],
  fields: Partial<Approval> & { isEdited?: true },
): HoldChange[] {
  return changes.map((change) =>
    change.type === "hold.approved" ? { ...change, ...fields } : change,
  );
}

export function deny(
  hold: Hold,
  vote: Vote,
  round: number | undefined,
  snapshot: Snapshot,
): HoldChange[] | Refusal {
  const refusal = checkVote(hold, vote.person, "deny", round, snapshot);
  if (refusal) return refusal;
  const place = placeOfDenier(hold, snapshot.team, vote.person, snapshot.now);
  return [{ type: "hold.denied", ...cast(hold, vote, place) }];
}

export function mayUndo(hold: Hold, team: Team, person: string): boolean {
  if (hold.state.status === "pending") return hasVoted(hold, person);
  return isManager(team, person) || decidedBy(hold).includes(person);
}

/** Undefined if the decision can be taken back. `isLatest` says that this is the latest hold of its scope. */
export function whyNotUndoable(
  hold: Hold,
  isLatest: boolean,
  now: number,
): string | undefined {
  const { status } = hold.state;
  if (status !== "approved" && status !== "denied") {
    return `${describeState(hold)} There is nothing to undo.`;
  }
  if (hold.queue) return "This decision has gone to the queue, and is final.";
  if (!isLatest) return "The agent has asked again since. Use the newer card.";
  if (now >= hold.expiresAt)
    return "This call has no time left, so it cannot be reopened.";
  return undefined;
}

/** While a call is pending, the only thing to undo is the person's own vote. */
function withdraw(
  hold: Hold,
  by: Act,
  round: number | undefined,
): HoldChange[] | Refusal {
  const { person } = by;
  const isThisRound = isCurrentRound(hold, round);
  if (isThisRound && hasVoted(hold, person))
    return [{ type: "hold.withdrawn", by }];
  const { reopened, withdrawn } = hold;
  const hasUndone = reopened?.cause === "undo" && reopened.by === person;
  if (hasUndone || (isThisRound && withdrawn?.includes(person)))
    return new RepeatedPress(hold);
  return new Refusal(
    "conflict",
    hasVoted(hold, person)
      ? STALE_UNDO
      : `${describeState(hold)} You have no vote on it, so there is nothing to undo.`,
  );
}

/** Takes back a person's own part in a decision, and keeps their colleagues' votes. */
function undoOwn(hold: Hold, by: Act): HoldChange[] | Refusal {
  const votes = hold.votes.filter(({ person }) => person !== by.person);
  if (hold.state.status === "approved" && votes.length > 0)
    return [{ type: "hold.withdrawn", by }];
  const hadVoted =
    hasVoted(hold, by.person) || hold.withdrawn?.includes(by.person);
  // They may be pressing the Undo of their earlier vote, which must not take back their later denial.
  if (hold.state.status === "denied" && hadVoted) {
    return new Refusal(
      "conflict",
      "You voted for this call and then denied it, and the denial stands. To take that back, use Undo on the current card.",
    );
  }
  return [{ type: "hold.reopened", cause: "undo", by, votes }];
}

/** A manager may undo anyone's decision. With `own`, the person means only their own part in it. */
export function undo(
  hold: Hold,
  by: Act,
  { round, own }: { round?: number; own?: boolean },
  isLatest: boolean,
  { team, now }: Snapshot,
): HoldChange[] | Refusal {
  const hasSay =
    isManager(team, by.person) ||
    hasVoted(hold, by.person) ||
    decidersOf(hold, team, now).includes(by.person);
  if (hold.state.status === "pending" && hasSay)
    return withdraw(hold, by, round);
  if (own && hasSay && !decidedBy(hold).includes(by.person))
    return new Refusal("conflict", `${describeState(hold)} That stands.`);
  if (!mayUndo(hold, team, by.person)) {
    return new Refusal(
      "forbidden",
      "Only the person who decided this call, or a manager, may undo that.",
    );
  }
  const whyNot = whyNotUndoable(hold, isLatest, now);
  if (whyNot) return new Refusal("conflict", whyNot);
  if (!isCurrentRound(hold, round)) return new Refusal("conflict", STALE_UNDO);
  const [denier] = hold.state.status === "denied" ? decidedBy(hold) : [];
  const mayMeanOwnVote = hasVoted(hold, by.person) && round === undefined;
  if (denier && denier !== by.person && mayMeanOwnVote) {
    return new Refusal(
      "conflict",
      `${denier} has denied this call since your vote, so nothing was undone. To take back their denial, name its round: desk undo ${hold.id} --round ${hold.round}`,
    );
  }
  if (own) return undoOwn(hold, by);
  return [{ type: "hold.reopened", cause: "undo", by }];
}
