import { MINUTE } from "../time/duration.ts";
import { applyChanges, type HoldChange } from "./events.ts";
import type { Asked, Hold } from "./hold.ts";

/** A shorter hold gets no reminder: its card is still fresh. */
const REMIND_FROM = 20 * MINUTE;

export function escalationTime(hold: Asked): number | undefined {
  const { escalate } = hold.ruling.terms;
  return escalate && hold.openedAt + escalate.after;
}

function reminderTime({ openedAt, expiresAt }: Hold): number | undefined {
  const span = expiresAt - openedAt;
  return span < REMIND_FROM ? undefined : expiresAt - Math.round(span / 4);
}

/** The times at which a hold changes by itself, whether or not they have come. */
export function deadlinesOf(hold: Hold): number[] {
  const { state } = hold;
  const lapse = "approval" in state ? state.approval.validUntil : undefined;
  return [
    hold.expiresAt,
    reminderTime(hold),
    escalationTime(hold),
    lapse,
  ].filter((time) => time !== undefined);
}

/** Undefined once the hold is over. */
export function nextDeadline(hold: Hold): number | undefined {
  if (hold.state.status === "approved") return hold.state.approval.validUntil;
  if (hold.state.status !== "pending") return undefined;
  return Math.min(
    hold.expiresAt,
    (!hold.reminded && reminderTime(hold)) || Infinity,
    (!hold.escalated && escalationTime(hold)) || Infinity,
  );
}

/** Every decision starts with this, so a late timer never extends a hold or an approval. */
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

/** The escalation and the reminder, each once, when its time has come. */
export function nudges(hold: Hold, now: number): HoldChange[] {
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

/** The hold as it stands now, for reading. */
export function asOf(hold: Hold, now: number): Hold {
  return applyChanges(hold, timeOut(hold, now), now);
}
