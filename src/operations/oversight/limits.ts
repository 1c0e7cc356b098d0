import {
  isStale,
  type LimitStatus,
  limitStatuses,
} from "../../grants/limit-status.ts";
import { unrecordedUntil } from "../../holds/rewind.ts";
import { LIMIT_USAGES, limitUsages } from "../../ledger/views/grants.ts";
import type { Actor } from "../../team/actor.ts";
import { asManager } from "../access/identify.ts";
import { readPauses } from "../access/in-force.ts";
import type { Context } from "../context.ts";
import { forEachSettled } from "../for-each-settled.ts";

/** Each limit of the policy, with what is spent of it. For managers. */
export async function readLimits(
  context: Context,
  actor: Actor,
): Promise<LimitStatus[]> {
  await asManager(context, actor);
  const { ledger } = context;
  const all = await ledger.getMany(limitUsages, await ledger.ids(LIMIT_USAGES));
  const until = unrecordedUntil((await readPauses(ledger)).rewind);
  return limitStatuses(context.config.policy, all, context.now(), until);
}

/** A limit is counted apart for each value of its `by`. Agents choose those values, so old counts must be deleted. */
export async function clearStaleUsage(context: Context): Promise<void> {
  const due = await context.ledger.ids(LIMIT_USAGES, context.now());
  await forEachSettled(due, (id) =>
    context.ledger.transact(async (tx) => {
      const usage = await tx.get(limitUsages, id);
      const at = context.now();
      if (usage && isStale(context.config.policy, usage, at)) {
        tx.emit({ type: "limit.cleared", at, tally: id });
      }
    }),
  );
}
