// A repeated stop, such as a second press of Deny, writes nothing. Yet its answer tells the person
// that the first one holds, which is untrue if that never reached the replicas. So a stop's commit
// lists the records that it changed, until the replicas are known to have them. A transaction that
// reads one of those records then waits for the replicas as the stop did.
import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import { commit, type Step } from "../commit.ts";
import { orUnavailable } from "../redis/connection.ts";
import { jsonOf, nameOfRecord, sideTable } from "../views/table.ts";
import { ALL_PAUSES, holds, pauses } from "../views/views.ts";

/** Maps the name of a record or an index to a random id of the latest stop that changed it. */
const unconfirmed = sideTable<string>("unconfirmed");

type Listed = [name: string, stopId: string][];

const PAUSES = nameOfRecord(pauses.key, ALL_PAUSES);

/** Returns the extra steps that list what a stop's `steps` change. */
export function markUnconfirmed(steps: Step[]): Step[] {
  const changed = steps.flatMap(([step, key, id]) => {
    if (step === "put") return nameOfRecord(key, id);
    return step === "index" ? key : [];
  });
  const stopId = jsonOf(randomUUID());
  return changed.map((name) => ["put", unconfirmed.key, name, stopId]);
}

/** Whether an unconfirmed stop changed any of the records or indexes that a transaction read. */
export async function readsUnconfirmed(redis: Redis, namesRead: string[]) {
  // Every decision about a hold reads the pauses. It must not wait just because a pause is unconfirmed.
  const readsHold = namesRead.some((name) => name.startsWith(`${holds.key} `));
  const names = namesRead.filter((name) => !readsHold || name !== PAUSES);
  if (names.length === 0) return false;
  const found = redis.call("hmget", [unconfirmed.key, ...names]);
  return ((await orUnavailable(found)) as (string | null)[]).some(Boolean);
}

export async function listUnconfirmed(redis: Redis): Promise<Listed> {
  return Object.entries(await orUnavailable(redis.hgetall(unconfirmed.key)));
}

/** Takes these off the list, except any that a later stop has changed again. */
export async function clearUnconfirmed(redis: Redis, listed: Listed) {
  const commits = listed.map(([name, stopId]) => {
    const steps: Step[] = [
      ["same", unconfirmed.key, name, stopId],
      ["put", unconfirmed.key, name, ""],
    ];
    return commit(redis, steps, { evenIfFull: true });
  });
  await Promise.all(commits);
}
