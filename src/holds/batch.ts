// Many similar pending calls share one card, a batch. It is only a way to show them: each stays its
// own hold, and no decision depends on the batch.

import { toolOf } from "../calls/call.ts";
import type { ChatGroup } from "../team/chat-groups.ts";
import type { Addressee } from "../team/quiet.ts";
import type { Team } from "../team/team.ts";
import { shortHash } from "../text/hash.ts";
import { HOUR, MINUTE } from "../time/duration.ts";
import { approversOf, chatGroupsOf } from "./deciders.ts";
import type { Hold } from "./hold.ts";
import { isUrgent, severityOfHold } from "./urgency.ts";

/** This many calls of one kind get cards of their own before a batch starts. */
export const FIRST_FEW = 3;
/** A call that joins a batch notifies nobody, so a batch that is older than this takes no more. */
const OPEN_FOR_MS = HOUR;
/** After a gap this long, people have stopped watching the batch, so the next call must notify them. */
const QUIET_SPELL_MS = 5 * MINUTE;
export const LARGEST_BATCH = 1000;

export interface Batch {
  id: string;
  startedAt: number;
  /** In the order of joining, which never changes. The first few also have cards of their own. */
  holds: string[];
}

/** Everything that a batch's card is drawn from. */
export interface BatchView {
  id: string;
  /** As they stand at the time of reading. */
  holds: [Hold, ...Hold[]];
  /** Everyone who may approve at least one of the pending holds. */
  deciders: Addressee[];
  groups?: ChatGroup[];
  url: string;
}

export const isBatchId = (id: string) => id.startsWith("b_");

export const isWaiting = ({ state }: Hold) => state.status === "pending";

/** An urgent call never joins a batch, but a call can become urgent after it has joined. */
export function hasOwnCard({ holds }: Batch, hold: Hold): boolean {
  return holds.indexOf(hold.id) < FIRST_FEW || isUrgent(hold);
}

/** Calls are of one kind if they do the same thing, and their cards would go to the same place and the same people. */
export function batchKindOf(hold: Hold, team: Team): string {
  const { reason, terms } = hold.ruling;
  return shortHash(
    JSON.stringify([
      hold.agent,
      toolOf(hold),
      hold.programs?.kind,
      reason.rule,
      terms.channel,
      severityOfHold(hold),
      approversOf(hold, team, hold.openedAt),
      ...chatGroupsOf([hold], team, hold.openedAt),
    ]),
  );
}

/** The latest calls of one kind: the first few or, once they have a batch, all that are in it. */
export interface Burst {
  holds: Hold[];
  batch?: Omit<Batch, "holds">;
}

/**
 * Adds a call to its burst. Nobody watches a card on which nothing is pending, so a pending call
 * never joins such a card. A call that has already ended needs no attention, so it may.
 */
export function join({ holds, batch }: Burst, hold: Hold): Burst {
  const isRecent = (at: number) => Math.abs(hold.openedAt - at) < OPEN_FOR_MS;
  const canBeJoined = (one: Hold) => isWaiting(one) || !isWaiting(hold);
  if (batch) {
    const latest = Math.max(...holds.map(({ openedAt }) => openedAt));
    const takesMore =
      isRecent(batch.startedAt) &&
      hold.openedAt - latest < QUIET_SPELL_MS &&
      holds.length < LARGEST_BATCH &&
      holds.some(canBeJoined);
    return takesMore ? { holds: [...holds, hold], batch } : { holds: [hold] };
  }
  const before = holds.filter(
    (one) => canBeJoined(one) && isRecent(one.openedAt),
  );
  if (before.length < FIRST_FEW) return { holds: [...before, hold] };
  const id = hold.id.replace(/^c_/, "b_");
  return { holds: [...before, hold], batch: { id, startedAt: hold.openedAt } };
}
