// A batch is only a way to show calls. Each stays its own hold, and no decision depends on it.

import { toolOf } from "../calls/call.ts";
import type { ChatGroup } from "../team/chat-groups.ts";
import type { Person, Team } from "../team/team.ts";
import { shortHash } from "../text/hash.ts";
import { HOUR } from "../time/duration.ts";
import { approversOf, chatGroupsOf } from "./deciders.ts";
import type { Hold } from "./hold.ts";

/** So many calls of one kind wait on cards of their own before the rest gather. */
export const FIRST_FEW = 3;
/** A call that joins a card pings nobody, so an old card takes no more. */
const GATHERS_FOR = HOUR;
export const LARGEST_BATCH = 1000;

export interface Batch {
  id: string;
  startedAt: number;
  /** In the order of joining, which never changes. The first few have cards of their own too. */
  holds: string[];
}

/** All that a batch's card is made from. */
export interface BatchView {
  id: string;
  /** As they stand at the moment of reading. */
  holds: [Hold, ...Hold[]];
  /** Who may approve any of those that wait. */
  deciders: Person[];
  groups?: ChatGroup[];
  url: string;
}

export const isBatchId = (id: string) => id.startsWith("b_");

export const isWaiting = ({ state }: Hold) => state.status === "pending";

export function hasOwnCard({ holds }: Batch, hold: string): boolean {
  return holds.indexOf(hold) < FIRST_FEW;
}

/** Calls gather only if one card, in one place and for the same people, would do for each. */
export function kindOf(hold: Hold, team: Team): string {
  const { reason, terms, risk } = hold.ruling;
  return shortHash(
    JSON.stringify([
      hold.agent,
      toolOf(hold),
      reason.rule,
      terms.channel,
      terms.severity ?? risk,
      approversOf(hold, team, hold.openedAt),
      ...chatGroupsOf([hold], team, hold.openedAt),
    ]),
  );
}

/** The latest calls of one kind: the first few, or all that are in their batch. */
export interface Burst {
  holds: Hold[];
  batch?: Omit<Batch, "holds">;
}

/**
 * Adds a call to its burst. A card on which nothing waits has been put out of mind, so a call
 * that waits never joins one. A call that has already ended needs nobody, and may.
 */
export function join({ holds, batch }: Burst, hold: Hold): Burst {
  const isRecent = (at: number) => Math.abs(hold.openedAt - at) < GATHERS_FOR;
  const isInMind = (one: Hold) => isWaiting(one) || !isWaiting(hold);
  if (batch) {
    const takesMore =
      isRecent(batch.startedAt) &&
      holds.length < LARGEST_BATCH &&
      holds.some(isInMind);
    return takesMore ? { holds: [...holds, hold], batch } : { holds: [hold] };
  }
  const before = holds.filter((one) => isInMind(one) && isRecent(one.openedAt));
  if (before.length < FIRST_FEW) return { holds: [...before, hold] };
  const id = hold.id.replace(/^c_/, "b_");
  return { holds: [...before, hold], batch: { id, startedAt: hold.openedAt } };
}
