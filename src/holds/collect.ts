import type { Reason } from "../policy/verdict.ts";
import type { HoldChange, Release } from "./events.ts";
import { type Hold, isOpen, outcomeOf, REPEAT_WINDOW_MS } from "./hold.ts";
import type { IncomingCall } from "./open.ts";

/** A caller that would run the original must never be given an edited call's approval. */
export function canRun(hold: Hold, incoming: IncomingCall): boolean {
  return !hold.edited || incoming.acceptsEdits === true;
}

/** Whether a hold answers this request, or a new one is needed. One that the request names always does. */
export function stillAnswers(
  latest: Hold,
  incoming: IncomingCall,
  now: number,
): boolean {
  if (incoming.named) return true;
  const { state } = latest;
  switch (state.status) {
    case "pending":
    case "approved":
      return true;
    case "used":
    case "succeeded":
      return !incoming.again && now < state.use.at + REPEAT_WINDOW_MS;
    case "denied":
      return now < state.denial.at + REPEAT_WINDOW_MS;
    case "allowed":
    case "failed":
    case "lapsed":
    case "expired":
    case "cancelled":
    case "blocked":
      return false;
  }
}

/** The one place where an approval is used. The hold must have caught up with the moment. */
export function collect(hold: Hold, release: Release): HoldChange[] {
  if (hold.state.status !== "approved") return [];
  return [{ type: "hold.used", ...release }];
}

export function shortenTo(hold: Hold, expiresAt = Infinity): HoldChange[] {
  if (hold.state.status !== "pending" || expiresAt >= hold.expiresAt) return [];
  return [{ type: "hold.shortened", expiresAt }];
}

export function blockHold(hold: Hold, reason: Reason): HoldChange[] {
  if (isOpen(hold)) return [{ type: "hold.blocked", reason }];
  const { state } = hold;
  const isRepeatable = "use" in state && !outcomeOf(hold) && state.use.key;
  return isRepeatable ? [{ type: "hold.sealed" }] : [];
}
