import type { Call } from "../calls/call.ts";
import { type Display, headlineText } from "../calls/display.ts";
import {
  maskAbout,
  maskArgs,
  maskNames,
  maskOptional,
} from "../calls/masking.ts";
import { previewOf } from "../calls/preview.ts";
import { holdsMask } from "../secrets/mask.ts";
import type { OpeningEvent } from "./events.ts";
import {
  type Hold,
  isOpen,
  type Opening,
  resultOf,
  type StoredVerdict,
} from "./hold.ts";
import {
  denialOf,
  rejectionToShow,
  wasRejected,
  wasUndone,
} from "./rejection.ts";

/** A call and what came with it, from HTTP or the queue. */
export interface IncomingCall {
  call: Call;
  scope: string;
  digest: string;
  /** The id of the one hold that it asks about. */
  named?: string;
  session?: string;
  context?: string;
  summary?: string;
  expiresAt?: number;
  again?: boolean;
  acceptsEdits?: boolean;
  handsOver?: boolean;
  takesOver?: boolean;
  /** The hash of the Idempotency-Key and the scope. */
  key?: string;
  queue?: Opening["queue"];
}

type History = Pick<Opening, "firstSeen" | "earlierDenial">;

/** What the desk knows of a call, beside the call itself. */
export interface Background {
  /** The latest hold of its scope. */
  previous?: Hold;
  /** The latest holds of the same call under other scopes, such as a job with another execution id. */
  twins?: Hold[];
  /** The denied calls that this one is another try at, the newest first. */
  denied?: Hold[];
  display?: Display;
  /** The latest hold of its scope may be in an archive file that cannot be read. */
  isHistoryUnreadable?: boolean;
}

function lastRunOf(hold: Hold): Opening["lastRun"] {
  if (!("use" in hold.state)) return hold.lastRun;
  return { at: hold.state.use.at, status: resultOf(hold) ?? "used" };
}

function latestRunOf(holds: Hold[]): Opening["lastRun"] {
  const runs = holds.flatMap((hold) => lastRunOf(hold) ?? []);
  return runs.sort((a, b) => b.at - a.at)[0];
}

function historyOf(previous: Hold | undefined, now: number): History {
  if (!previous || "use" in previous.state) return { firstSeen: now };
  const { state, firstSeen, earlierDenial } = previous;
  const unanswered = state.status === "expired" || state.status === "cancelled";
  return {
    firstSeen: unanswered ? firstSeen : now,
    earlierDenial: denialOf(previous) ?? earlierDenial,
  };
}

type Doubts = Pick<Opening, "earlierUndo" | "rewound" | "hasUnknownPast">;

/** These bind the call through every later hold, until one of them is approved. */
function doubtsOf({ previous, isHistoryUnreadable }: Background): Doubts {
  if (isHistoryUnreadable) return { hasUnknownPast: true };
  if (!previous || !wasRejected(previous)) return {};
  const { rewound, hasUnknownPast } = previous;
  const earlierUndo = wasUndone(previous) || undefined;
  return { earlierUndo, rewound, hasUnknownPast };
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
  background: Background,
  now: number,
): OpeningEvent {
  const { call, queue } = incoming;
  const { previous, twins = [], denied = [], display } = background;
  const args = maskArgs(call.args, call);
  const names = maskNames(call);
  const opening: Opening = {
    id,
    scope: incoming.scope,
    digest: incoming.digest,
    isWhole: holdsMask([names, args]) ? undefined : true,
    ...names,
    preview: previewOf(args, ruling.reason.tested),
    display,
    headline: headlineText(display, args),
    acceptsEdits: incoming.acceptsEdits || undefined,
    session: maskOptional(incoming.session),
    context: maskAbout(incoming.context, args),
    summary: maskAbout(incoming.summary, args),
    queue: queue && { ...queue, url: maskOptional(queue.url) },
    ruling,
    openedAt: now,
    expiresAt: Math.min(now + ruling.terms.ttl, incoming.expiresAt ?? Infinity),
    follows: previous?.id,
    ...historyOf(previous, now),
    ...doubtsOf(background),
    lastRun: latestRunOf(previous ? [previous, ...twins] : twins),
    earlierEdit: editBefore(previous),
    twin: twins.find(isOpen)?.id,
  };
  opening.earlierDenial ??= rejectionToShow(
    [
      ...twins.filter(denialOf),
      ...denied.filter(({ id }) => id !== previous?.id),
    ],
    opening.digest,
  );
  return { type: "hold.opened", opening, args };
}
