import { randomUUID } from "node:crypto";
import { bornOf, type HoldBirth } from "../../holds/events.ts";
import type { Hold, StoredVerdict } from "../../holds/hold.ts";
import { type IncomingCall, open } from "../../holds/open.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { holdsOf } from "../../ledger/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Context } from "../context.ts";

export const DEFAULT_MAX_OPEN = 200;

/** 60 random bits. An id is no secret: knowing one shows and grants nothing. */
export const newCallId = () => `c_${randomUUID().slice(-16).replace("-", "")}`;

export function openHold(
  context: Context,
  tx: Transaction,
  incoming: IncomingCall,
  ruling: StoredVerdict,
  from: { previous?: Hold; type?: HoldBirth["type"] },
): Hold {
  const { previous, type = "hold.opened" } = from;
  const now = context.now();
  const { opening, args } = open(newCallId(), incoming, ruling, previous, now);
  const birth = { type, opening, args, hold: opening.id, at: now };
  tx.emit(birth);
  if (type === "hold.opened") {
    const { agent } = incoming.call;
    const limit =
      context.config.team.agents.get(agent)?.maxOpen ?? DEFAULT_MAX_OPEN;
    const refusal = `${agent} is at its limit of ${limit} open holds. Wait for decisions, cancel some, or raise max_open in the team file.`;
    tx.needRoom(
      holdsOf(agent),
      now,
      limit,
      () => new Refusal("too_many", refusal),
    );
  }
  return bornOf(birth);
}
