// The events and the answer of a call that is let run.
import { withEdits } from "../calls/edit.ts";
import { maskArgs, maskNames, maskOptional } from "../calls/masking.ts";
import { digestOf } from "../calls/scope.ts";
import type { Grant } from "../grants/grant.ts";
import {
  type AllowedCall,
  answerOfAllowedCall,
} from "../holds/allowed-call.ts";
import { type Answer, answerOfHold } from "../holds/answer.ts";
import { blockHold, collect } from "../holds/collect.ts";
import {
  applyChanges,
  eventsOf,
  type HoldChange,
  type Release,
} from "../holds/events.ts";
import type { Hold } from "../holds/hold.ts";
import { activePause } from "../holds/pauses.ts";
import type { Moment } from "../holds/refresh.ts";
import { holdsMask } from "../secrets/mask.ts";
import type { Case, GateEvent } from "./state.ts";

interface Answered {
  answer: Answer;
  events: GateEvent[];
}

export function change(
  { now, deskUrl }: Case,
  hold: Hold,
  changes: HoldChange[],
): Answered {
  return {
    answer: answerOfHold(applyChanges(hold, changes, now), deskUrl),
    events: eventsOf(hold, changes, now),
  };
}

/** What a proxy will see is the call as it runs, with any edits made. */
function digestAsRun({ request: { call, digest }, hold }: Case): string {
  const edits = hold?.state.status === "approved" && hold.edited?.edits;
  if (!edits) return digest;
  return digestOf({ ...call, args: withEdits(call.args, edits) });
}

export function releaseOf(asked: Case): Release {
  const { request, state } = asked;
  return {
    key: request.key,
    pausesSeen: state.pauses.made,
    denialsSeen: state.denials[0]?.number,
    handsOver: request.handsOver ? digestAsRun(asked) : undefined,
  };
}

/** Lets a call run without a hold, but on the record: under a limit, or under these grants. */
export function letPass(asked: Case, grants?: Grant[]): Answered {
  const { request, verdict, now: at, newId: id } = asked;
  const { call, scope, session } = request;
  const { risk, reason, policy } = verdict;
  const { handsOver, ...release } = releaseOf(asked);
  const names = maskNames(call);
  const args = maskArgs(call.args, call);
  const pass: AllowedCall = {
    id,
    at,
    scope,
    isWhole: holdsMask([names, args]) ? undefined : true,
    ...names,
    session: maskOptional(session),
    ruling: { risk, reason, policy },
    ...release,
    grants: grants?.map(({ id, by }) => ({ id, by: by.person })),
  };
  const isRepeatable = pass.key ? true : undefined;
  return {
    answer: answerOfAllowedCall(pass),
    events: [{ type: "call.passed", at, pass, args, handsOver, isRepeatable }],
  };
}

/**
 * What follows at once when people have approved a hold. If a pause would refuse it, it ends as blocked, so
 * that no card says Approved in vain. Nobody comes to collect a queued call's approval, so it is used here.
 */
export function afterApproval(hold: Hold, moment: Moment): HoldChange[] {
  if (hold.state.status !== "approved") return [];
  const pause = activePause(moment.pauses, hold, moment.now);
  if (pause?.block) return blockHold(hold, pause.reason);
  return hold.queue ? collect(hold, { pausesSeen: moment.pauses.made }) : [];
}
