// Builds the events and the answer for a call that may run.

import { withEdits } from "../calls/edit.ts";
import { digestOf } from "../calls/scope.ts";
import type { Grant } from "../grants/grant.ts";
import type { AllowedCall } from "../holds/allowed-call.ts";
import { answerOfAllowedCall } from "../holds/allowed-call.ts";
import { answerOfHold } from "../holds/answer.ts";
import type { HoldChange, Release } from "../holds/events.ts";
import { eventsOf, evolveHold } from "../holds/events.ts";
import type { Hold } from "../holds/hold.ts";
import { activePause } from "../holds/pauses.ts";
import { blockHold, type Snapshot } from "../holds/refresh.ts";
import { maskForStorage } from "./open.ts";
import type { Decision, IncomingCall, Input } from "./state.ts";

/** A caller that would run the original arguments must never be given an edited call's approval. */
export function canRun(hold: Hold, request: IncomingCall): boolean {
  return !hold.edited || request.acceptsEdits === true;
}

/** What is stored with every yes. It is checked before the yes is repeated. */
export function releaseOf(input: Input): Release {
  const { request, pauses, rejections } = input;
  return {
    key: request.key,
    pausesSeen: pauses.made,
    denialsSeen: rejections[0]?.number,
    handsOver: request.handsOver ? digestAsRun(input) : undefined,
  };
}

/** A proxy behind the hook sees the call with the approver's edits already made. */
function digestAsRun({ request: { call, digest }, hold }: Input): string {
  const edits = hold?.state.status === "approved" && hold.edited?.edits;
  if (!edits) return digest;
  return digestOf({ ...call, args: withEdits(call.args, edits) });
}

/** Lets a held call run. `change` is its `hold.used` or `hold.allowed`. */
export function releaseHold(
  { now, deskUrl }: Input,
  hold: Hold,
  change: HoldChange,
): Decision {
  return {
    answer: answerOfHold(evolveHold(hold, change, now), deskUrl),
    events: eventsOf(hold, [change], now),
  };
}

/** Lets a call run that was never held: as a job, under a limit, or under these `grants`. */
export function recordAllowedCall(input: Input, grants?: Grant[]): Decision {
  const { verdict, now: at, newId: id } = input;
  const { risk, reason, policy } = verdict;
  const { handsOver, ...release } = releaseOf(input);
  const { args, queue, ...masked } = maskForStorage(input);
  const grantEnds = grants?.map(({ until }) => until) ?? [];
  const validUntil = Math.min(at + verdict.terms.collectWithin, ...grantEnds);
  const pass: AllowedCall = {
    id,
    at,
    ...masked,
    ruling: { risk, reason, policy },
    ...release,
    queue: queue && { ...queue, validUntil },
    grants: grants?.map(({ id, by }) => ({ id, by: by.person })),
  };
  const isRepeatable = pass.key ? true : undefined;
  return {
    answer: answerOfAllowedCall(pass),
    events: [{ type: "call.passed", at, pass, args, handsOver, isRepeatable }],
  };
}

/** The changes that follow at once from an approval. Usually there are none: the agent comes to use it. */
export function afterApproval(hold: Hold, snapshot: Snapshot): HoldChange[] {
  if (hold.state.status !== "approved") return [];
  const { pauses, now } = snapshot;
  const pause = activePause(pauses, hold, now);
  // The card must not say Approved if a pause is going to block the call.
  if (pause?.block) return blockHold(hold, pause.reason);
  // A queued call's runtime never asks again, so its approval is used here and then published.
  return hold.queue ? [{ type: "hold.used", pausesSeen: pauses.made }] : [];
}
