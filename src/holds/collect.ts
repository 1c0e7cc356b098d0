import type { Reason } from "../policy/verdict.ts";
import { MINUTE } from "../time/duration.ts";
import type { HoldChange } from "./events.ts";
import type { Hold } from "./hold.ts";
import type { IncomingCall } from "./open.ts";
import { isVoided } from "./pauses.ts";
import { isOpen, type Moment } from "./recount.ts";

/** How long a use or a denial answers for repeats of the same call. */
export const REMEMBERED_FOR = 15 * MINUTE;

/** A caller that would run the original must never be given an edited call's approval. */
export function canRun(hold: Hold, incoming: IncomingCall): boolean {
  return !hold.edited || incoming.acceptsEdits === true;
}

/** Whether this is the request that used the approval, come again for an answer it lost. */
export function isReplay(
  hold: Hold,
  incoming: IncomingCall,
  moment: Moment,
): boolean {
  if (hold.state.status !== "used" || incoming.key === undefined) return false;
  const { use } = hold.state;
  return (
    use.key === incoming.key &&
    canRun(hold, incoming) &&
    moment.now < use.at + REMEMBERED_FOR &&
    !isVoided(moment.pauses, use.pausesSeen, hold)
  );
}

/** Whether the scope's latest hold answers this request, or a new one is needed. */
export function stillAnswers(
  latest: Hold,
  incoming: IncomingCall,
  now: number,
): boolean {
  const { state } = latest;
  switch (state.status) {
    case "pending":
    case "approved":
      return true;
    case "used":
    case "succeeded":
      return !incoming.again && now < state.use.at + REMEMBERED_FOR;
    case "denied":
      return now < state.denial.at + REMEMBERED_FOR;
    case "failed":
    case "lapsed":
    case "expired":
    case "cancelled":
    case "blocked":
      return false;
  }
}

/** The one place where an approval is used. The hold must have caught up with the moment. */
export function collect(
  hold: Hold,
  moment: Moment,
  key?: string,
): HoldChange[] {
  if (hold.state.status !== "approved") return [];
  return [{ type: "hold.used", key, pausesSeen: moment.pauses.made }];
}

export function shortenTo(hold: Hold, expiresAt = Infinity): HoldChange[] {
  if (hold.state.status !== "pending" || expiresAt >= hold.expiresAt) return [];
  return [{ type: "hold.shortened", expiresAt }];
}

export function block(hold: Hold, reason: Reason): HoldChange[] {
  if (isOpen(hold)) return [{ type: "hold.blocked", reason }];
  const replayable = hold.state.status === "used" && hold.state.use.key;
  return replayable ? [{ type: "hold.sealed" }] : [];
}
