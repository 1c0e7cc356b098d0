import pMap from "p-map";
import { z } from "zod";
import { isBatchId, isWaiting, LARGEST_BATCH } from "../../holds/batch.ts";
import { RepeatedPress } from "../../holds/votes.ts";
import { readFields } from "../../input/fields.ts";
import {
  findings,
  holds,
  holdsOf,
  OPEN_HOLDS,
} from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { attempt } from "../access/attempts.ts";
import { asPerson } from "../access/identify.ts";
import { asPersonOrGuest } from "../access/members.ts";
import type { Context } from "../context.ts";
import { findingFor } from "../findings/answer.ts";
import { readBatch } from "../holds/batches.ts";
import { clearAgentsWithRoom } from "../holds/max-open.ts";
import { type Acted, actOnItem, itemAction } from "./act.ts";
import { isSavedReviewId, readSavedReview } from "./batch-review.ts";

/** Items that are decided together share round trips to Redis. */
const CONCURRENCY = 20;

export const manyActions = itemAction
  .pick({ action: true, reason: true, until: true })
  .extend({
    ids: z
      .array(z.string().trim().min(1).max(100))
      .min(1)
      .max(LARGEST_BATCH)
      .describe(
        "Of holds or findings. A batch's `look` id stands for the calls that it showed. For deny, the id of a batch or of an agent's max_open item stands for all of its waiting calls.",
      ),
    rounds: z
      .record(z.string(), z.int().min(1))
      .optional()
      .describe("By id, the round that the person saw."),
  });

interface Target {
  id: string;
  round?: number;
  own?: boolean;
}

export type Result = { id: string } & (
  | { acted: Acted; refusal?: undefined }
  | { acted?: undefined; refusal: Refusal }
);

/** If the id is that of the finding about an agent at its max_open, returns that agent. */
async function agentAtLimit(context: Context, id: string) {
  if (!id.startsWith("f_")) return undefined;
  return (await context.ledger.get(findings, id))?.report.agent;
}

export async function standsForMany(
  context: Context,
  id: string,
  action: string,
): Promise<boolean> {
  if (isSavedReviewId(id) || isBatchId(id)) return true;
  return action === "deny" && (await agentAtLimit(context, id)) !== undefined;
}

async function targetsOf(
  context: Context,
  actor: Actor,
  { id, round }: Target,
  action: string,
): Promise<Target[]> {
  if (!(await standsForMany(context, id, action))) return [{ id, round }];
  if (isSavedReviewId(id)) {
    const { calls } = await readSavedReview(context, actor, id);
    if (action !== "undo") return calls;
    // A review shows only waiting calls, so its undo must spare what colleagues have decided since.
    return calls.map((call) => ({ ...call, own: true }));
  }
  if (action !== "deny") {
    throw new Refusal(
      "invalid",
      `A batch can grow, so its id takes only deny. See its calls with \`desk show ${id}\`, and name those you saw.`,
    );
  }
  if (isBatchId(id)) {
    const { all } = await readBatch(context, actor, id);
    return all.slice(0, round).filter(isWaiting);
  }
  const { ledger, config } = context;
  const { person } = await asPerson(context, actor);
  const item = findingFor(config.team, person, await ledger.get(findings, id));
  const open = await ledger.ids(holdsOf(item.report.agent ?? ""));
  return (await ledger.getMany(holds, open)).filter(isWaiting);
}

/**
 * Takes one action on several items. Each is decided and stored separately, so a refusal affects
 * only its own item.
 */
export async function actOnMany(
  context: Context,
  actor: Actor,
  given: z.input<typeof manyActions>,
): Promise<Result[]> {
  const { ids, rounds, ...fields } = readFields(
    manyActions,
    given,
    "The action",
  );
  const { action } = fields;
  const roundsSeen = new Map(Object.entries(rounds ?? {}));

  async function findTargets(): Promise<Target[]> {
    await asPersonOrGuest(context, actor);
    const found = new Map<string, Target>();
    for (const id of new Set(ids)) {
      const named = { id, round: roundsSeen.get(id) };
      for (const one of await targetsOf(context, actor, named, action))
        if (!found.get(one.id)?.round) found.set(one.id, one);
    }
    return [...found.values()];
  }
  const what = { action, item: ids[0] };
  const targets = await attempt(context, actor, what, async () => {
    const found = await findTargets();
    if (found.length > 0) return found;
    // Read again in a transaction, so that "none is waiting" is said only once whatever closed the
    // holds, such as the first "Deny all", is safely stored.
    return context.ledger.transact(async (tx) => {
      await tx.ids(OPEN_HOLDS);
      return findTargets();
    });
  });

  let outage: Refusal | undefined;
  async function actOn({ id, round, own }: Target): Promise<Result> {
    // During an outage, each further try would only wait for its own timeout.
    if (outage) return { id, refusal: outage };
    try {
      const acted = await actOnItem(
        context,
        actor,
        id,
        { ...fields, round, own },
        { isOneOfMany: true },
      );
      return { id, acted };
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      if (refusal.code === "unavailable") outage = refusal;
      return { id, refusal };
    }
  }
  const results = await pMap(targets, actOn, { concurrency: CONCURRENCY });
  // A failure here is harmless: the decisions are stored, and the next tick does this too.
  if (!outage) await clearAgentsWithRoom(context).catch(() => {});
  return results;
}

/** Results for display, in which a repeated press reads the same as the first. */
export function callResults(results: Result[]) {
  return results.map(({ acted, refusal }) => {
    if (refusal instanceof RepeatedPress) return { hold: refusal.hold };
    const hold = acted?.type === "call" ? acted.hold : undefined;
    return { hold, refusal: refusal?.message };
  });
}
