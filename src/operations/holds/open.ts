import { randomUUID } from "node:crypto";
import { bornOf, type HoldBirth } from "../../holds/events.ts";
import type { Hold, StoredVerdict } from "../../holds/hold.ts";
import { type IncomingCall, open } from "../../holds/open.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { holdsOf } from "../../ledger/views.ts";
import { displayFor } from "../../policy/route.ts";
import type { Context } from "../context.ts";
import { deniedBefore } from "./denials.ts";
import { AgentFull, maxOpenOf } from "./full.ts";

/** 60 random bits. An id is no secret: knowing one shows and grants nothing. */
export const newCallId = () => `c_${randomUUID().slice(-16).replace("-", "")}`;

export async function openHold(
  context: Context,
  tx: Transaction,
  incoming: IncomingCall,
  ruling: StoredVerdict,
  from: { previous?: Hold; type?: HoldBirth["type"] },
): Promise<Hold> {
  const { previous, type = "hold.opened" } = from;
  const background = {
    previous,
    denied: await deniedBefore(context, incoming),
    display: displayFor(context.config.policy, incoming.call),
  };
  const now = context.now();
  const { opening, args } = open(
    newCallId(),
    incoming,
    ruling,
    background,
    now,
  );
  const birth = { type, opening, args, hold: opening.id, at: now };
  tx.emit(birth);
  if (type === "hold.opened") {
    const { agent } = incoming.call;
    const limit = maxOpenOf(context, agent);
    tx.needRoom(holdsOf(agent), now, limit, () => new AgentFull(agent, limit));
  }
  return bornOf(birth);
}
