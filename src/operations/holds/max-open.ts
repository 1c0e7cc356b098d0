// An agent at its max_open is turned away, which is one item on the managers' desk.
import type { Transaction } from "../../ledger/transaction.ts";
import { holdsOf } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import { DEFAULT_MAX_OPEN } from "../../team/team.ts";
import type { Context } from "../context.ts";
import { clearFault, openFaults, raiseFault } from "../findings/faults.ts";

export function maxOpenOf({ config }: Context, agent: string): number {
  return config.team.agents.get(agent)?.maxOpen ?? DEFAULT_MAX_OPEN;
}

class AgentFull extends Refusal {
  readonly agent: string;

  constructor(agent: string, limit: number) {
    super(
      "too_many",
      `${agent} is at its limit of ${limit} open holds. Wait for decisions, cancel some, or raise max_open in the team file.`,
    );
    this.agent = agent;
  }
}

/** Has the transaction refused if the agent is at its limit when it is stored. */
export function requireCapacityFor(
  context: Context,
  tx: Transaction,
  agent: string,
  now: number,
): void {
  const limit = maxOpenOf(context, agent);
  tx.requireCapacity(
    holdsOf(agent),
    now,
    limit,
    () => new AgentFull(agent, limit),
  );
}

/** Passes any error on. The refused transaction stored nothing, so the item needs one of its own. */
export async function tellIfFull(
  context: Context,
  error: unknown,
): Promise<never> {
  if (!(error instanceof AgentFull)) throw error;
  const { agent } = error;
  await raiseFault(context, {
    key: `full:${agent}`,
    title: `${agent} is at its limit of ${maxOpenOf(context, agent)} waiting calls (max_open)`,
    detail:
      "It can ask nothing more until some are decided. If it has run away, pause it and deny them all. If not, decide them, or raise max_open in the team file.",
    kind: "safety_lock",
    agent,
  });
  throw error;
}

/** Takes the item of each agent that has room again off the desk. */
export async function clearAgentsWithRoom(context: Context): Promise<void> {
  for (const { key, report } of await openFaults(context)) {
    const { agent } = report;
    if (agent === undefined) continue;
    const waiting = await context.ledger.count(holdsOf(agent), context.now());
    if (waiting < maxOpenOf(context, agent)) await clearFault(context, key);
  }
}
