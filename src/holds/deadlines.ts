// What time alone does to a hold: its reminder, its escalation, its expiry and the lapse of its approval.

import { MINUTE } from "../time/duration.ts";
import { applyChanges, type HoldChange } from "./events.ts";
import type { Asked, Hold } from "./hold.ts";

/** A shorter hold gets no reminder, because its card is still fresh. */
const MIN_SPAN_FOR_REMINDER_MS = 20 * MINUTE;

export function escalationTime(hold: Asked): number | undefined {
  const { escalate } = hold.ruling.terms;
  return escalate && hold.openedAt + escalate.after;
}

function reminderTime({ openedAt, expiresAt }: Hold): number | undefined {
  const span = expiresAt - openedAt;
  if (span < MIN_SPAN_FOR_REMINDER_MS) return undefined;
  return expiresAt - Math.round(span / 4);
}

/** Every time at which the hold changes by itself, past or future. */
export function deadlinesOf(hold: Hold): number[] {
  const { state, expiresAt } = hold;
  const lapse = "approval" in state ? state.approval.validUntil : undefined;
  const times = [expiresAt, reminderTime(hold), escalationTime(hold), lapse];
  return times.filter((time) => time !== undefined);
}

/** Undefined once the hold has ended. */
export function nextDeadline(hold: Hold): number | undefined {
  if (hold.state.status === "approved") return hold.state.approval.validUntil;
  if (hold.state.status !== "pending") return undefined;
  return Math.min(
    hold.expiresAt,
    (!hold.reminded && reminderTime(hold)) || Infinity,
    (!hold.escalated && escalationTime(hold)) || Infinity,
  );
}

/** Every decision checks this first, so a timer that fires late never extends a hold or an approval. */
export function timeOut(hold: Hold, now: number): HoldChange[] {
  const { state } = hold;
  if (state.status === "pending" && now >= hold.expiresAt) {
    return [{ type: "hold.expired" }];
  }
  if (state.status === "approved" && now >= state.approval.validUntil) {
    return [{ type: "hold.lapsed" }];
  }
  return [];
}

/** The escalation and the reminder, each only once. */
export function remindersDue(hold: Hold, now: number): HoldChange[] {
  if (hold.state.status !== "pending") return [];
  const changes: HoldChange[] = [];
  if (!hold.escalated && now >= (escalationTime(hold) ?? Infinity)) {
    changes.push({ type: "hold.escalated" });
  }
  if (!hold.reminded && now >= (reminderTime(hold) ?? Infinity)) {
    changes.push({ type: "hold.reminded" });
  }
  return changes;
}

/** The hold as a reader should see it now, even if its expiry has not been recorded yet. */
export function asOf(hold: Hold, now: number): Hold {
  return applyChanges(hold, timeOut(hold, now), now);
}
