// A repeated brake, such as a second Deny, writes nothing, and yet tells the person that the first
// one holds. So a brake's commit lists what it changed until the replicas are known to have it, and
// a transaction that only reads one of those records waits as the brake did.
import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import { commit, type Step } from "../commit.ts";
import { jsonOf } from "../reader.ts";
import { orUnavailable } from "../redis/connection.ts";
import { nameOfRecord, sideTable } from "../views/table.ts";
import { ALL_PAUSES, holds, pauses } from "../views/views.ts";

/** By the name of a record or an index: an id of the latest brake that changed it. */
const unconfirmed = sideTable<string>("unconfirmed");

const PAUSES = nameOfRecord(pauses.key, ALL_PAUSES);

/** The steps that list what a brake's `steps` change. */
export function listUnconfirmed(steps: Step[]): Step[] {
  const changed = steps.flatMap(([step, key, id]) => {
    if (step === "put") return nameOfRecord(key, id);
    return step === "file" ? key : [];
  });
  const brake = jsonOf(randomUUID());
  return changed.map((name) => ["put", unconfirmed.key, name, brake]);
}

/** `read` names the records and indexes that a transaction has read. */
export async function repeatsBrake(redis: Redis, read: string[]) {
  // Every decision about a hold reads the pauses, and none of them repeats a pause.
  const isAboutHold = read.some((name) => name.startsWith(`${holds.key} `));
  const names = isAboutHold ? read.filter((name) => name !== PAUSES) : read;
  if (names.length === 0) return false;
  const found = await orUnavailable(
    redis.call("hmget", [unconfirmed.key, ...names]),
  );
  return (found as (string | null)[]).some(Boolean);
}

/** Reads the list, and gives how to clear it once all that is stored by now is confirmed. */
export async function readUnconfirmed(redis: Redis) {
  const listed = Object.entries(
    await orUnavailable(redis.hgetall(unconfirmed.key)),
  );
  if (listed.length === 0) return undefined;
  const clear = ([name, brake]: [string, string]) => {
    const steps: Step[] = [
      ["same", unconfirmed.key, name, brake],
      ["put", unconfirmed.key, name, ""],
    ];
    return commit(redis, steps, { evenIfFull: true });
  };
  return () => orUnavailable(Promise.all(listed.map(clear)));
}
