import { type Access, barOf } from "../../gate/verdict/barred.ts";
import { activePause, NO_PAUSES } from "../../holds/pauses.ts";
import { ALL_PAUSES, pauses } from "../../ledger/views/views.ts";
import type { Actor } from "../../team/actor.ts";
import type { Context } from "../context.ts";
import { asAgent } from "./identify.ts";

/** Why an agent may not use a connector at all, if it may not. Nothing is recorded. */
export async function readBar(
  context: Context,
  actor: Actor,
  target: Omit<Access, "agent">,
) {
  const [agent, all = NO_PAUSES] = await Promise.all([
    asAgent(context, actor),
    context.ledger.get(pauses, ALL_PAUSES),
  ]);
  const access = { ...target, agent: agent.name };
  const pause = activePause(all, access, context.now());
  return barOf(access, context.config.policy, pause);
}
