// Builds the record that a new hold starts with.

import type { Call } from "../calls/call.ts";
import { type Display, headlineText } from "../calls/display.ts";
import { maskAbout, maskArgs, maskOptional } from "../calls/masking.ts";
import { previewOf } from "../calls/preview.ts";
import { holdsMask } from "../secrets/mask.ts";
import type { Hold, Opening, StoredVerdict } from "./hold.ts";
import { isOpen, resultOf } from "./hold.ts";
import {
  denialOf,
  rejectionToShow,
  wasRejected,
  wasUndone,
} from "./rejection.ts";

/** A call with everything that came with it, from HTTP or from the queue. */
export interface IncomingCall {
  /** Unmasked, so it must never be stored. */
  call: Call;
  /** All of `call` but its arguments, masked. */
  maskedNames: Omit<Call, "args">;
  scope: string;
  digest: string;
  /** Set if the request names a hold. It then asks about that hold only, and never opens another. */
  holdId?: string;
  session?: string;
  context?: string;
  summary?: string;
  expiresAt?: number;
  again?: boolean;
  acceptsEdits?: boolean;
  handsOver?: boolean;
  takesOver?: boolean;
  /** The hash of the Idempotency-Key header together with the scope. */
  key?: string;
  queue?: Opening["queue"];
}

/** What the desk already knows about a call. */
interface Background {
  /** The latest hold of its scope. */
  previous?: Hold;
  /** The latest holds of the same call under other scopes, such as a job with another execution id. */
  twins: Hold[];
  /** The rejected calls that this one is another try at, newest first. */
  rejected: Hold[];
  display?: Display;
  /** The latest hold of its scope may be in an archive file that cannot be read. */
  isHistoryUnreadable: boolean;
}

/** The part of a request that both holds and allowed calls store, with its secrets masked. */
export function maskForStorage(incoming: IncomingCall) {
  const { call, maskedNames, scope } = incoming;
  const args = maskArgs(call.args, call);
  return {
    scope,
    isWhole: holdsMask([maskedNames, args]) ? undefined : (true as const),
    ...maskedNames,
    session: maskOptional(incoming.session),
    args,
  };
}

/** All text from the agent is masked here, before it is stored. */
export function open(
  id: string,
  incoming: IncomingCall,
  ruling: StoredVerdict,
  background: Background,
  now: number,
) {
  const { digest, queue } = incoming;
  const { previous, twins, rejected, display } = background;
  const { args, ...masked } = maskForStorage(incoming);
  const opening: Opening = {
    id,
    digest,
    ...masked,
    preview: previewOf(args, ruling.reason.tested),
    display,
    headline: headlineText(display, args),
    acceptsEdits: incoming.acceptsEdits || undefined,
    context: maskAbout(incoming.context, args),
    summary: maskAbout(incoming.summary, args),
    queue: queue && { ...queue, url: maskOptional(queue.url) },
    ruling,
    openedAt: now,
    expiresAt: Math.min(now + ruling.terms.ttl, incoming.expiresAt ?? Infinity),
    firstSeen: now,
    ...(previous && inheritedFrom(previous)),
    lastRun: latestRunOf(previous ? [previous, ...twins] : twins),
    twin: twins.find(isOpen)?.id,
  };
  if (background.isHistoryUnreadable) opening.hasUnknownPast = true;
  const others = rejected.filter((hold) => hold.id !== previous?.id);
  opening.earlierDenial ??= rejectionToShow(
    [...twins.filter(denialOf), ...others],
    digest,
  );
  return { opening, args };
}

/** What a hold takes over from the previous hold of its scope, so that asking again never clears a rejection. */
function inheritedFrom(previous: Hold): Partial<Opening> {
  const { state, edited } = previous;
  const inherited: Partial<Opening> = { follows: previous.id };
  if (state.status === "expired" || state.status === "cancelled")
    inherited.firstSeen = previous.firstSeen;
  if (!("use" in state))
    inherited.earlierDenial = denialOf(previous) ?? previous.earlierDenial;
  if (edited) {
    inherited.earlierEdit = { person: edited.by.person, at: edited.by.at };
  } else if (!("approval" in state)) {
    inherited.earlierEdit = previous.earlierEdit;
  }
  if (wasRejected(previous)) {
    inherited.earlierUndo = wasUndone(previous) || undefined;
    inherited.rewound = previous.rewound;
    inherited.hasUnknownPast = previous.hasUnknownPast;
  }
  return inherited;
}

function latestRunOf(holds: Hold[]): Opening["lastRun"] {
  const runs = holds.flatMap((hold): Opening["lastRun"][] =>
    "use" in hold.state
      ? [{ at: hold.state.use.at, status: resultOf(hold) ?? "used" }]
      : [hold.lastRun],
  );
  return runs.filter((run) => run !== undefined).sort((a, b) => b.at - a.at)[0];
}
