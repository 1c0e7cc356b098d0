// Stores which holds are shown together on one batch card (see holds/batch.ts), and reads batches.

import { approversToShow } from "../../holds/addressees.ts";
import {
  type Batch,
  type BatchView,
  type Burst,
  batchKindOf,
  isWaiting,
  join,
} from "../../holds/batch.ts";
import { asOf } from "../../holds/deadlines.ts";
import { maySee } from "../../holds/deciders.ts";
import type { Hold } from "../../holds/hold.ts";
import { isUrgent } from "../../holds/urgency.ts";
import { ifReadable, sideTable } from "../../ledger/views/table.ts";
import { holds } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { readTeam } from "../access/in-force.ts";
import { asPersonOrGuest, teamSeenBy } from "../access/members.ts";
import type { Context } from "../context.ts";

export const batches = sideTable<Batch>("batches", "optional");
/** For each hold that is in a batch, the batch's id. */
export const batchIds = sideTable<string>("batch-of", "optional");
/** For each kind of call, the id of its latest batch or, before there is one, the ids of its latest holds. */
export const bursts = sideTable<string | string[]>("bursts", "optional");

async function readHoldsNow(context: Context, ids: string[]): Promise<Hold[]> {
  const stored = await context.ledger.getMany(ifReadable(holds), ids);
  return stored.map((hold) => asOf(hold, context.now()));
}

function gatherKind(context: Context, kind: string, arrived: Hold[]) {
  return context.ledger.transact(async (tx) => {
    const [latest = [], ...placed] = await Promise.all([
      tx.get(bursts, kind),
      ...arrived.map(({ id }) => tx.get(batchIds, id)),
    ]);
    const batch = Array.isArray(latest)
      ? undefined
      : await tx.get(batches, latest);
    const ids = Array.isArray(latest) ? latest : (batch?.holds ?? []);
    const fresh = arrived.filter(
      ({ id }, index) => !placed[index] && !ids.includes(id),
    );
    if (fresh.length === 0) return;

    let burst: Burst = { holds: await readHoldsNow(context, ids), batch };
    const changed = new Map<string, Batch>();
    for (const hold of fresh) {
      const previous = burst.batch;
      burst = join(burst, asOf(hold, context.now()));
      if (!burst.batch) continue;
      const all = burst.holds.map(({ id }) => id);
      changed.set(burst.batch.id, { ...burst.batch, holds: all });
      // A new batch also takes in the first few holds, which have cards of their own.
      for (const id of previous ? [hold.id] : all)
        tx.put(batchIds, id, burst.batch.id);
    }
    for (const [id, one] of changed) tx.put(batches, id, one);
    tx.put(bursts, kind, burst.batch?.id ?? burst.holds.map(({ id }) => id));
  });
}

/** Adds new holds to batches. A hold is added only once, even if several workers are given it. */
export async function gather(context: Context, arrived: Hold[]) {
  const byKind = new Map<string, Hold[]>();
  for (const hold of arrived.toSorted((a, b) => a.openedAt - b.openedAt)) {
    // A batch's card would tell of a call that someone may be about to answer at the terminal.
    if (isUrgent(hold) || hold.dialog) continue;
    const kind = batchKindOf(hold, context.config.team);
    byKind.set(kind, [...(byKind.get(kind) ?? []), hold]);
  }
  await Promise.all(
    [...byKind].map(([kind, alike]) => gatherKind(context, kind, alike)),
  );
}

export function batchIdOf({ ledger }: Context, hold: string) {
  return ledger.get(batchIds, hold);
}

export async function batchOf(context: Context, hold: string) {
  const id = await batchIdOf(context, hold);
  return id ? context.ledger.get(batches, id) : undefined;
}

/** For the desk's own use, such as drawing a card. It does not check who is asking. */
export async function viewBatch(
  context: Context,
  id: string,
): Promise<BatchView | undefined> {
  const batch = await context.ledger.get(batches, id);
  const [first, ...rest] = await readHoldsNow(context, batch?.holds ?? []);
  if (!first) return undefined;
  const pending = [first, ...rest].filter(isWaiting);
  return {
    id,
    holds: [first, ...rest],
    ...approversToShow(pending, await readTeam(context), context.now()),
    url: `${context.url}/batches/${id}`,
  };
}

/** Reads a batch for a person. `view` has only the calls that they may see. */
export async function readBatch(context: Context, actor: Actor, id: string) {
  const act = await asPersonOrGuest(context, actor);
  const { person, at } = act;
  const view = await viewBatch(context, id);
  if (!view)
    throw new Refusal("not_found", "There is no such batch. Check its id.");
  const team = await teamSeenBy(context, act, view.holds);
  const [first, ...rest] = view.holds.filter((hold) =>
    maySee(hold, team, person, at),
  );
  if (!first) {
    throw new Refusal(
      "forbidden",
      "You may not decide these calls, or see them here.",
    );
  }
  const seen: BatchView = { ...view, holds: [first, ...rest] };
  return { view: seen, person, team, all: view.holds };
}
