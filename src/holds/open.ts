import type { Call } from "../calls/call.ts";
import { previewOf } from "../calls/decisive.ts";
import { maskArgs, maskNames, maskOptional } from "../calls/masking.ts";
import type { HoldBirth } from "./events.ts";
import type { Hold, Opening, StoredVerdict } from "./hold.ts";

/** A call and what came with it, from HTTP or the queue. */
export interface IncomingCall {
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
  incoming: IncomingCall,
  ruling: StoredVerdict,
  previous: Hold | undefined,
  now: number,
): HoldBirth {
  const { call, queue } = incoming;
  const args = maskArgs(call.args);
  const opening: Opening = {
    id,
    scope: incoming.scope,
    ...maskNames(call),
    preview: previewOf(args, ruling.reason.tested),
    session: maskOptional(incoming.session),
    context: maskOptional(incoming.context),
    summary: maskOptional(incoming.summary),
    queue: queue && { ...queue, url: maskOptional(queue.url) },
    ruling,
    openedAt: now,
    expiresAt: Math.min(now + ruling.terms.ttl, incoming.expiresAt ?? Infinity),
    ...historyOf(previous, now),
  };
  return { type: "hold.opened", opening, args };
}
