import type { Call } from "../calls/call.ts";
import { previewOf } from "../calls/decisive.ts";
import { type Display, headlineText } from "../calls/display.ts";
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
  acceptsEdits?: boolean;
  /** The hash of the Idempotency-Key and the scope. */
  key?: string;
  queue?: Opening["queue"];
}

type History = Pick<Opening, "firstSeen" | "lastRun" | "earlierDenial">;

/** What the desk knows of a call, beside the call itself. */
export interface Background {
  /** The latest hold of the same call. */
  previous?: Hold;
  /** A denied call that this one is another try at. */
  denied?: Hold;
  display?: Display;
}

function denialOf({ id, state }: Hold): Opening["earlierDenial"] {
  if (state.status !== "denied") return undefined;
  const { person, at, reason } = state.denial;
  return { person, at, reason, hold: id };
}

function historyOf(previous: Hold | undefined, now: number): History {
  if (!previous) return { firstSeen: now };
  const { state, firstSeen, lastRun, earlierDenial } = previous;
  if ("use" in state) {
    const ran = { at: state.use.at, status: state.status };
    return { firstSeen: now, lastRun: ran };
  }
  if (state.status === "denied") {
    return { firstSeen: now, lastRun, earlierDenial: denialOf(previous) };
  }
  const unanswered = state.status === "expired" || state.status === "cancelled";
  return { firstSeen: unanswered ? firstSeen : now, lastRun, earlierDenial };
}

function editBefore(previous: Hold | undefined): Opening["earlierEdit"] {
  if (!previous) return undefined;
  const { edited, state, earlierEdit } = previous;
  if (edited) return { person: edited.by.person, at: edited.by.at };
  return "approval" in state ? undefined : earlierEdit;
}

/** Everything of the agent's is masked here, before it is stored. */
export function open(
  id: string,
  incoming: IncomingCall,
  ruling: StoredVerdict,
  { previous, denied, display }: Background,
  now: number,
): HoldBirth {
  const { call, queue } = incoming;
  const args = maskArgs(call.args);
  const opening: Opening = {
    id,
    scope: incoming.scope,
    ...maskNames(call),
    preview: previewOf(args, ruling.reason.tested),
    display,
    headline: headlineText(display, args),
    acceptsEdits: incoming.acceptsEdits || undefined,
    session: maskOptional(incoming.session),
    context: maskOptional(incoming.context),
    summary: maskOptional(incoming.summary),
    queue: queue && { ...queue, url: maskOptional(queue.url) },
    ruling,
    openedAt: now,
    expiresAt: Math.min(now + ruling.terms.ttl, incoming.expiresAt ?? Infinity),
    ...historyOf(previous, now),
    earlierEdit: editBefore(previous),
  };
  const denial = denied && denialOf(denied);
  if (denial && !opening.earlierDenial && !opening.lastRun) {
    opening.earlierDenial = { ...denial, differs: true };
  }
  return { type: "hold.opened", opening, args };
}
