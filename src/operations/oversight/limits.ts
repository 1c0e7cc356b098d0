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

/** Agents choose the values of `by`, so a tally must not outlast its window. */
export async function clearTallies(context: Context): Promise<void> {
  const due = await context.ledger.ids(LIMIT_USAGES, context.now());
  await forEachSettled(due, (id) =>
    context.ledger.transact(async (tx) => {
      const tally = await tx.get(limitUsages, id);
      const at = context.now();
      if (tally && isStale(context.config.policy, tally, at)) {
        tx.emit({ type: "limit.cleared", at, tally: id });
      }
    }),
  );
}
