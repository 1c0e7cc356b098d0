// Builds the record that a new hold starts with.

import { headlineText } from "../calls/display.ts";
import { maskAbout, maskArgs, maskOptional } from "../calls/masking.ts";
import { previewOf } from "../calls/preview.ts";
import type { Hold, Opening, StoredVerdict } from "../holds/hold.ts";
import { isOpen, resultOf } from "../holds/hold.ts";
import {
  denialOf,
  REJECTED_RULE,
  rejectionToShow,
  wasRejected,
  wasUndone,
} from "../holds/rejection.ts";
import { displayFor } from "../policy/route.ts";
import { holdsMask } from "../secrets/mask.ts";
import { firstLineOf, gistOf } from "./gist.ts";
import { rejectedTwin, similarRejected } from "./rejections.ts";
import { programsOf } from "./similarity.ts";
import type { Input } from "./state.ts";
import { toStore } from "./verdict/judge.ts";

/** The part of a request that both holds and allowed calls store, with its secrets masked. */
export function maskForStorage({ request, policy }: Input) {
  const { call, maskedNames, scope, queue } = request;
  const args = maskArgs(call.args, call);
  const display = displayFor(policy, call);
  return {
    scope,
    isWhole: holdsMask([maskedNames, args]) ? undefined : (true as const),
    ...maskedNames,
    session: maskOptional(request.session),
    context: maskAbout(request.context, args),
    display,
    headline: headlineText(display, args),
    queue: queue && { ...queue, url: maskOptional(queue.url) },
    args,
  };
}

/** All text from the agent is masked here, before it is stored. */
export function openingOf(input: Input) {
  const { request, hold: previous, twins, now } = input;
  const { digest } = request;
  const ruling = rulingOf(input);
  const { args, ...masked } = maskForStorage(input);
  const opening: Opening = {
    id: input.newId,
    digest,
    ...masked,
    preview: previewOf(args, ruling.reason.tested),
    programs: programsOf(input.policy, { ...request.call, args }),
    gist: gistOf(input.policy, { ...request.maskedNames, args }),
    userRequest: firstLineOf(maskAbout(request.userRequest, args)),
    acceptsEdits: request.acceptsEdits || undefined,
    summary: maskAbout(request.summary, args),
    severity: request.severity,
    dialog: request.atTerminal ? "expected" : undefined,
    ruling,
    openedAt: now,
    expiresAt: Math.min(now + ruling.terms.ttl, request.expiresAt ?? Infinity),
    firstSeen: now,
    ...(previous && inheritedFrom(previous)),
    lastRun: latestRunOf(previous ? [previous, ...twins] : twins),
    twin: twins.find(isOpen)?.id,
  };
  const rejected = rejectedTwin(input);
  if (rejected) Object.assign(opening, rejectionsOf(rejected));
  if (input.isHistoryUnreadable) opening.hasUnknownPast = true;
  const others = similarRejected(input).filter(({ id }) => id !== previous?.id);
  opening.earlierDenial ??= rejectionToShow(
    [...twins.filter(denialOf), ...others],
    digest,
  );
  return { opening, args };
}

const REJECTED = {
  rule: REJECTED_RULE,
  why: "the policy allows this call, but an earlier decision on it, or on one just like it, outweighs the policy",
};
const PROMPTED = {
  rule: "(agent's own prompt)",
  why: "the policy allows this call, but the agent's own permission rules ask about it",
};

/** If the policy allows the call, its card says why it is held all the same. */
function rulingOf({ verdict, request }: Input): StoredVerdict {
  const ruling = toStore(verdict);
  const isPrompted = request.isPrompted && ruling.isAllowPassedOver;
  if (verdict.verdict !== "allow" && !isPrompted) return ruling;
  const { file, tested } = verdict.reason;
  const reason = { file, ...(isPrompted ? PROMPTED : REJECTED), tested };
  return { ...ruling, reason };
}

/** What a hold takes over from the previous hold of its scope. */
function inheritedFrom(previous: Hold): Partial<Opening> {
  const { status } = previous.state;
  const inherited = { follows: previous.id, ...rejectionsOf(previous) };
  if (status === "expired" || status === "cancelled")
    inherited.firstSeen = previous.firstSeen;
  return inherited;
}

/** The fields that carry a rejection to the call's next hold, so that asking again never clears it. */
function rejectionsOf(previous: Hold): Partial<Opening> {
  const { state, edited } = previous;
  const inherited: Partial<Opening> = {};
  if (!("use" in state) || previous.overtook)
    inherited.earlierDenial = denialOf(previous) ?? previous.earlierDenial;
  if (edited) {
    inherited.earlierEdit = { person: edited.by.person, at: edited.by.at };
  } else if (!("approval" in state) || previous.overtook) {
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
