// An agent may have only `max_open` pending holds. Further calls are refused, and the managers get
// one desk item about it.

import type { Transaction } from "../../ledger/transaction.ts";
import { holdsOf } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import { DEFAULT_MAX_OPEN } from "../../team/team.ts";
import type { Context } from "../context.ts";
import { clearFault, openFaults, raiseFault } from "../findings/faults.ts";

function maxOpenOf({ config }: Context, agent: string): number {
  return config.team.agents.get(agent)?.maxOpen ?? DEFAULT_MAX_OPEN;
}

class MaxOpenReached extends Refusal {
  readonly agent: string;

  constructor(agent: string, limit: number) {
    super(
      "too_many",
      `${agent} is at its limit of ${limit} open holds. Wait for decisions, cancel some, or raise max_open in the team file.`,
    );
    this.agent = agent;
  }
}

/** Makes the commit fail if the agent is at its limit by then, so that racing requests cannot exceed it. */
export function enforceMaxOpen(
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
    () => new MaxOpenReached(agent, limit),
  );
}

/** The refused transaction stored nothing, so the desk item is raised here, in a transaction of its own. */
export async function reportMaxOpenAndRethrow(
  context: Context,
  error: unknown,
): Promise<never> {
  if (!(error instanceof MaxOpenReached)) throw error;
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

/** Removes the desk item of each agent that is below its limit again. */
export async function clearAgentsWithRoom(context: Context): Promise<void> {
  for (const { key, report } of await openFaults(context)) {
    const { agent } = report;
    if (agent === undefined) continue;
    const waiting = await context.ledger.count(holdsOf(agent), context.now());
    if (waiting < maxOpenOf(context, agent)) await clearFault(context, key);
  }
}
