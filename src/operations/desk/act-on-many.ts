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

/** Their reads and writes share round trips to Redis. */
const AT_ONCE = 20;

export const manyActions = itemAction
  .pick({ action: true, reason: true, until: true })
  .extend({
    ids: z
      .array(z.string().trim().min(1).max(100))
      .min(1)
      .max(LARGEST_BATCH)
      .describe(
        "Of holds or findings. A look's id stands for the calls it showed. For deny, so does a batch's, or that of an agent's max_open item, for all that wait.",
      ),
    rounds: z
      .record(z.string(), z.int().min(1))
      .optional()
      .describe("By id, the round that the person saw."),
  });

interface Target {
  id: string;
  round?: number;
}

export type Result = { id: string } & (
  | { acted: Acted; refusal?: undefined }
  | { acted?: undefined; refusal: Refusal }
);

/** The agent whose max_open item this is, if it is one. */
async function fullAgentOf(context: Context, id: string) {
  if (!id.startsWith("f_")) return undefined;
  return (await context.ledger.get(findings, id))?.report.agent;
}

export async function standsForMany(
  context: Context,
  id: string,
  action: string,
): Promise<boolean> {
  if (isSavedReviewId(id) || isBatchId(id)) return true;
  return action === "deny" && (await fullAgentOf(context, id)) !== undefined;
}

async function targetsOf(
  context: Context,
  actor: Actor,
  { id, round }: Target,
  action: string,
): Promise<Target[]> {
  if (!(await standsForMany(context, id, action))) return [{ id, round }];
  if (isSavedReviewId(id))
    return (await readSavedReview(context, actor, id)).calls;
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

/** One action on each of several items. Each is decided and stored by itself, so one refusal stops no other. */
export async function actOnMany(
  context: Context,
  actor: Actor,
  given: z.input<typeof manyActions>,
): Promise<Result[]> {
  const { ids, rounds, ...deed } = readFields(manyActions, given, "The action");
  const { action } = deed;
  const seen = new Map(Object.entries(rounds ?? {}));
  async function findTargets(): Promise<Target[]> {
    await asPersonOrGuest(context, actor);
    const found = new Map<string, Target>();
    for (const id of new Set(ids)) {
      const named = { id, round: seen.get(id) };
      for (const one of await targetsOf(context, actor, named, action))
        if (!found.get(one.id)?.round) found.set(one.id, one);
    }
    return [...found.values()];
  }
  const what = { action, item: ids[0] };
  const targets = await attempt(context, actor, what, async () => {
    const found = await findTargets();
    if (found.length > 0) return found;
    // "None is waiting" rests on whatever has closed a hold, such as the first "Deny all".
    return context.ledger.transact(async (tx) => {
      await tx.ids(OPEN_HOLDS);
      return findTargets();
    });
  });

  async function actOn({ id, round }: Target): Promise<Result> {
    try {
      const acted = await actOnItem(
        context,
        actor,
        id,
        { ...deed, round },
        { isOneOfMany: true },
      );
      return { id, acted };
    } catch (refusal) {
      if (refusal instanceof Refusal) return { id, refusal };
      throw refusal;
    }
  }
  const results: Result[] = [];
  for (const left = [...targets]; left.length > 0; ) {
    results.push(...(await Promise.all(left.splice(0, AT_ONCE).map(actOn))));
    // Each further try would wait out its own time limit.
    const outage = results.at(-1)?.refusal;
    if (outage?.code === "unavailable")
      return [...results, ...left.map(({ id }) => ({ id, refusal: outage }))];
  }
  // The decisions are stored, and the next tick would do this too.
  await clearAgentsWithRoom(context).catch(() => {});
  return results;
}

/** As cards and pages tell of them: a second press reads as the first did. */
export function callResults(results: Result[]) {
  return results.map(({ acted, refusal }) => {
    if (refusal instanceof RepeatedPress) return { hold: refusal.hold };
    const hold = acted?.type === "call" ? acted.hold : undefined;
    return { hold, refusal: refusal?.message };
  });
}
