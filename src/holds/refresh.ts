// An approval rests on the clock, the rule, the team and the pauses, and any of those can change
// while a hold is open. So every decision about a hold first applies the changes that are due.

import type { Reason } from "../policy/verdict.ts";
import { isStillAuthorised } from "../team/actor.ts";
import type { Team } from "../team/team.ts";
import { timeOut } from "./deadlines.ts";
import { possibleDoubleVote, stillCounts } from "./deciders.ts";
import { applyChanges, type HoldChange } from "./events.ts";
import { type Hold, isOpen, outcomeOf, type StoredVerdict } from "./hold.ts";
import { coversAll, type Offer } from "./offer.ts";
import { type Pauses, pauseSince } from "./pauses.ts";
import { isReopenedByUndo } from "./rejection.ts";
import { missedRewind } from "./rewind.ts";

/** Everything outside a hold that a decision about it depends on, as read at one time. */
export interface Snapshot {
  now: number;
  /** Says who is away, and includes the members of chat groups who have voted on the hold or are about to. */
  team: Team;
  pauses: Pauses;
  /** Which of the tokens behind the hold's votes are revoked. */
  revokedTokens: ReadonlySet<string>;
  /** If a grant approved the hold and still holds, what the grant covers. */
  granted?: Offer;
}

/**
 * The changes that bring a hold up to date. `ruling` is the rule that now applies, if it is known.
 * They can take an approval away but never give one: only a person's vote does that.
 */
export function changesDue(
  hold: Hold,
  snapshot: Snapshot,
  ruling?: StoredVerdict,
): HoldChange[] {
  const { now } = snapshot;
  const changes = timeOut(hold, now);
  const current = () => applyChanges(hold, changes, now);
  if (!isOpen(current())) return changes;
  if (ruling && JSON.stringify(ruling) !== JSON.stringify(hold.ruling))
    changes.push({ type: "hold.ruled", ruling });
  const undone = reopen(current(), snapshot) ?? recount(current(), snapshot);
  if (undone) changes.push(undone);
  // A hold that has just lost its approval may be past its expiry.
  return [...changes, ...timeOut(current(), now)];
}

/** Starts a new round after lost history, a new pause, or the end of the grant that approved the hold. */
function reopen(hold: Hold, snapshot: Snapshot): HoldChange | undefined {
  const { pauses, granted } = snapshot;
  const { rewind } = pauses;
  if (rewind && missedRewind(hold, rewind))
    return { type: "hold.reopened", cause: "rewind", rewind: rewind.number };
  if (hold.state.status !== "approved") return undefined;
  const { pausesSeen, under } = hold.state.approval;
  const pause = pauseSince(pauses, pausesSeen, hold);
  if (pause) return { type: "hold.reopened", cause: "pause", by: pause.by };
  const { offer } = hold.ruling;
  const isCovered = granted && offer && coversAll(granted, offer);
  if (under && !isCovered) return { type: "hold.reopened", cause: "grant" };
  return undefined;
}

/** Drops the votes of people who may no longer approve, and with them an approval that is left short. */
function recount(hold: Hold, snapshot: Snapshot): HoldChange | undefined {
  const { team, revokedTokens } = snapshot;
  const entitled = hold.votes.filter(
    (vote) =>
      isStillAuthorised(vote, team, revokedTokens) &&
      stillCounts(vote, hold, team),
  );
  const votes = entitled.filter(
    ({ person }, index) =>
      !possibleDoubleVote(entitled.slice(0, index), team, person),
  );
  // An edited call needs only its editor's vote, whatever the quorum of the original.
  const needsQuorum = hold.state.status === "approved" && !hold.edited;
  const needed = needsQuorum ? hold.ruling.terms.quorum : hold.votes.length;
  if (votes.length >= needed) return undefined;
  return { type: "hold.recounted", votes, afterUndo: isReopenedByUndo(hold) };
}

/** Ends an open hold as blocked. If its call was already released, that yes can no longer be repeated. */
export function blockHold(hold: Hold, reason: Reason): HoldChange[] {
  if (isOpen(hold)) return [{ type: "hold.blocked", reason }];
  const { state } = hold;
  const isRepeatable = "use" in state && !outcomeOf(hold) && state.use.key;
  return isRepeatable ? [{ type: "hold.sealed" }] : [];
}
