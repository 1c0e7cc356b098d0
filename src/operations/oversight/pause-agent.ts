import { inForce } from "../../holds/pauses.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { readPauses } from "../access/in-force.ts";
import type { Context } from "../context.ts";
import { readFinding } from "../desk/read.ts";
import { pause } from "./pause.ts";

/** Pause on an agent's max_open item. A second press makes no second pause. */
export async function pauseAgentOf(context: Context, actor: Actor, id: string) {
  const { agent } = await readFinding(context, actor, id);
  if (!agent)
    throw new Refusal("invalid", "That item names no agent to pause.");
  const standing = await context.ledger.transact(async (tx) =>
    inForce(await readPauses(tx), context.now()).find(
      (one) => one.agent === agent && !one.connector && !one.until,
    ),
  );
  return standing ?? pause(context, actor, { agent }, { isPress: true });
}
