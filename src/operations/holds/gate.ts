// Load, decide, append: the one way that a call takes, whether it came over HTTP or on the queue.
import { randomUUID } from "node:crypto";
import { decide } from "../../gate/decide.ts";
import type { Judged } from "../../gate/verdict/judge.ts";
import type { Answer } from "../../holds/answer.ts";
import type { IncomingCall } from "../../holds/open.ts";
import type { Pauses } from "../../holds/pauses.ts";
import { isHoldEvent } from "../../ledger/events.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { Refusal } from "../../refusal.ts";
import type { Context } from "../context.ts";
import { requireCapacityFor } from "./full.ts";
import { loadState } from "./load.ts";

/** 60 random bits. An id is no secret: knowing one shows and grants nothing. */
const newCallId = () => `c_${randomUUID().slice(-16).replace("-", "")}`;

export async function passGate(
  context: Context,
  tx: Transaction,
  request: IncomingCall,
  pauses: Pauses,
): Promise<{ answer: Answer; verdict: Judged } | Refusal> {
  const { state, draft } = await loadState(context, tx, request, pauses);
  // The clock is read last, so that a slow Redis cannot extend a hold, an approval or a grant.
  const now = context.now();
  const occasion = { now, newId: newCallId(), deskUrl: context.url };
  const { answer, verdict, events } = decide(state, request, occasion);

  for (const event of events) {
    if (draft && isHoldEvent(event) && event.hold === draft.hold.id)
      await draft.record(event);
    else tx.emit(event);
    if (event.type === "hold.opened")
      requireCapacityFor(context, tx, request.call.agent, now);
  }
  return answer instanceof Refusal ? answer : { answer, verdict };
}
