import { stillStands } from "../team/actor.ts";
import type { Team } from "../team/team.ts";
import { timeOut } from "./deadlines.ts";
import { approversOf, possibleTwin } from "./deciders.ts";
import { applyChanges, type HoldChange } from "./events.ts";
import type { Hold, StoredVerdict } from "./hold.ts";
import { isOpen } from "./hold.ts";
import { type Pauses, pauseSince } from "./pauses.ts";
import { missedRewind } from "./rewind.ts";

/** Everything outside a hold that a decision about it depends on. */
export interface Moment {
  now: number;
  /** With those members of chat groups who bear on the hold. */
  team: Team;
  pauses: Pauses;
  /** Of the tokens that its votes were made with. */
  revokedTokens: ReadonlySet<string>;
  /** The kind of the grant that released it, while that grant holds. */
  granted?: string;
}

function rule(hold: Hold, ruling: StoredVerdict | undefined): HoldChange[] {
  if (!ruling || !isOpen(hold)) return [];
  const same = JSON.stringify(ruling) === JSON.stringify(hold.ruling);
  return same ? [] : [{ type: "hold.ruled", ruling }];
}

function recount(hold: Hold, moment: Moment): HoldChange[] {
  if (!isOpen(hold)) return [];
  const { team, pauses, revokedTokens } = moment;
  const { rewind } = pauses;
  if (rewind && missedRewind(hold, rewind))
    return [{ type: "hold.reopened", cause: "rewind", rewind: rewind.number }];
  const approved = hold.state.status === "approved" ? hold.state : undefined;
  const pause =
    approved && pauseSince(pauses, approved.approval.pausesSeen, hold);
  if (pause) return [{ type: "hold.reopened", cause: "pause", by: pause.by }];
  const isCovered =
    moment.granted && moment.granted === hold.ruling.offer?.kind;
  if (approved?.approval.under && !isCovered) {
    return [{ type: "hold.reopened", cause: "grant" }];
  }

  const standing = hold.votes.filter(
    (vote) =>
      stillStands(vote, team, revokedTokens) &&
      approversOf(hold, team, vote.at).includes(vote.person),
  );
  const votes = standing.filter(
    ({ person }, index) =>
      !possibleTwin(standing.slice(0, index), team, person),
  );
  // An edited call meets its own rule's quorum, with its editor's vote alone.
  const needed =
    approved && !hold.edited ? hold.ruling.terms.quorum : hold.votes.length;
  return votes.length < needed ? [{ type: "hold.recounted", votes }] : [];
}

/**
 * Brings a hold up to date with the clock, the rule now in force, the team and the pauses.
 * It can take an approval away but never gives one: only a person's click does.
 */
export function catchUp(
  hold: Hold,
  moment: Moment,
  ruling?: StoredVerdict,
): HoldChange[] {
  const { now } = moment;
  const changes = timeOut(hold, now);
  changes.push(...rule(applyChanges(hold, changes, now), ruling));
  changes.push(...recount(applyChanges(hold, changes, now), moment));
  changes.push(...timeOut(applyChanges(hold, changes, now), now));
  return changes;
}
