import { MINUTE } from "../time/duration.ts";
import type { Call } from "./call.ts";
import { previewOf } from "./decisive.ts";
import type { Hold, Opening, Ruling } from "./hold.ts";
import type { HoldBirth, HoldChange } from "./hold-events.ts";
import { maskArgs, maskNames, maskOptional } from "./masking.ts";
import { pauseSince } from "./pauses.ts";
import { isOpen, type Moment } from "./recount.ts";

/** How long a use or a denial answers for repeats of the same call. */
const REMEMBERED_FOR = 15 * MINUTE;

/** A call and what came with it, from HTTP or the queue. */
export interface Ask {
  call: Call;
  scope: string;
  session?: string;
  context?: string;
  summary?: string;
  expiresAt?: number;
  again?: boolean;
  /** The hash of the Idempotency-Key and the scope. */
  key?: string;
  queue?: Opening["queue"];
}

/** Whether this is the request that used the approval, come again for an answer it lost. */
export function isReplay(hold: Hold, ask: Ask, moment: Moment): boolean {
  if (hold.state.status !== "used" || ask.key === undefined) return false;
  const { use } = hold.state;
  return (
    use.key === ask.key &&
    moment.now < use.at + REMEMBERED_FOR &&
    !pauseSince(moment.pauses, use.pausesSeen, hold)
  );
}

/** Whether the scope's latest hold answers this request, or a new one is needed. */
export function stillAnswers(latest: Hold, ask: Ask, now: number): boolean {
  const { state } = latest;
  switch (state.status) {
    case "pending":
    case "approved":
      return true;
    case "used":
    case "succeeded":
      return !ask.again && now < state.use.at + REMEMBERED_FOR;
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

export function block(hold: Hold, { reason }: Ruling): HoldChange[] {
  if (isOpen(hold)) return [{ type: "hold.blocked", reason }];
  const replayable = hold.state.status === "used" && hold.state.use.key;
  return replayable ? [{ type: "hold.sealed" }] : [];
}

type History = Pick<Opening, "firstSeen" | "lastRun" | "earlierDenial">;

function historyOf(previous: Hold | undefined, now: number): History {
  if (!previous) return { firstSeen: now };
  const { state, firstSeen, lastRun, earlierDenial } = previous;
  if ("use" in state) {
    const ran = { at: state.use.at, status: state.status };
    return { firstSeen: now, lastRun: ran };
  }
  if (state.status === "denied") {
    const { person, at, reason } = state.denial;
    return { firstSeen: now, lastRun, earlierDenial: { person, at, reason } };
  }
  const unanswered = state.status === "expired" || state.status === "cancelled";
  return { firstSeen: unanswered ? firstSeen : now, lastRun, earlierDenial };
}

/** Everything of the agent's is masked here, before it is stored. */
export function open(
  id: string,
  ask: Ask,
  ruling: Ruling,
  previous: Hold | undefined,
  now: number,
): HoldBirth {
  const { call, queue } = ask;
  const args = maskArgs(call.args);
  const opening: Opening = {
    id,
    scope: ask.scope,
    ...maskNames(call),
    preview: previewOf(args, ruling.reason.tested),
    session: maskOptional(ask.session),
    context: maskOptional(ask.context),
    summary: maskOptional(ask.summary),
    queue: queue && { ...queue, url: maskOptional(queue.url) },
    ruling,
    openedAt: now,
    expiresAt: Math.min(now + ruling.terms.ttl, ask.expiresAt ?? Infinity),
    ...historyOf(previous, now),
  };
  return { type: "hold.opened", opening, args };
}
