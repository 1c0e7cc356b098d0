import { shortenTo } from "../holds/collect.ts";
import { timeOut } from "../holds/deadlines.ts";
import { applyChanges, eventsOf, type HoldChange } from "../holds/events.ts";
import type { Hold, StoredVerdict } from "../holds/hold.ts";
import type { IncomingCall } from "../holds/open.ts";
import { catchUp } from "../holds/refresh.ts";
import { REJECTED_RULE } from "../holds/rejection.ts";
import type { GateEvent, State } from "./state.ts";
import { recheckEdit } from "./verdict/edited.ts";
import { type Judged, QUEUE_RULE, toStore } from "./verdict/judge.ts";

/** What a new hold is held under. */
export function rulingOf(verdict: Judged): StoredVerdict {
  const ruling = toStore(verdict);
  if (verdict.verdict !== "allow") return ruling;
  const why =
    "the policy allows this call, but an earlier decision on it, or on one just like it, outweighs the policy";
  const { file, tested } = verdict.reason;
  return { ...ruling, reason: { file, rule: REJECTED_RULE, why, tested } };
}

/** What an open hold is held under from now on. If no rule asks about its call any more, it keeps the one that did. */
export function newRulingOf(verdict: Judged): StoredVerdict | undefined {
  const isAsked =
    verdict.verdict === "ask" && verdict.reason.rule !== QUEUE_RULE;
  return isAsked ? toStore(verdict) : undefined;
}

/** Brings the request's hold up to date with the clock, the policy, the team and the pauses. That can only take an approval away. */
export function catchUpWith(
  { hold: stored, moment, policy }: State,
  request: IncomingCall,
  verdict: Judged,
  now: number,
): { hold?: Hold; events: GateEvent[] } {
  if (!stored || !moment) return { events: [] };
  let hold = stored;
  const events: GateEvent[] = [];
  const apply = (changes: HoldChange[]) => {
    hold = applyChanges(hold, changes, now);
    events.push(...eventsOf(hold, changes, now));
  };
  if (verdict.verdict === "block") {
    apply(timeOut(hold, now));
  } else {
    apply(shortenTo(hold, request.expiresAt));
    apply(catchUp(hold, { ...moment, now }, newRulingOf(verdict)));
    apply(recheckEdit(hold, request.call, { policy, team: moment.team }));
  }
  return { hold, events };
}
