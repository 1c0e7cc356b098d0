// Queued calls have unmasked arguments, and decisions can have a reason with a secret in it. Deleting
// such a job leaves its text in Redis's append-only file (AOF), so the file is rewritten soon after.
// This is done only for the embedded Redis.
import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import { INTAKE_QUEUE } from "../src/calls/queue-names.ts";
import { infoFields, pairsOf } from "../src/ledger/redis/replies.ts";
import { sideTable } from "../src/ledger/views/table.ts";
import type { Context } from "../src/operations/context.ts";
import { withFailureReport } from "../src/operations/findings/failures.ts";
import { MINUTE, SECOND } from "../src/time/duration.ts";
import { runPeriodically } from "../src/time/periodic.ts";
import { REMASK_QUEUE } from "./queue-names.ts";

const CHECK_INTERVAL_MS = 5 * SECOND;
/** A rewrite writes the whole ledger, so a larger one is rewritten less often. */
const BYTES_PER_MINUTE = 1024 * 1024;
const MAX_IDLE_MS = 30 * MINUTE;

/** The queues' last event ids at the time of the last rewrite. It is stored so that a restart misses no job. */
const rewrites = sideTable<string>("rewrites");

const FAULT = {
  key: "redis:rewrite",
  title: "The arguments of past jobs cannot be cleared from Redis's files",
  detail: "The desk keeps trying. See redis.log in the data folder.",
};

/** BullMQ adds an event whenever a job is added, ends or is removed. */
async function lastEventOf(redis: Redis, queue: string) {
  const key = `bull:${queue}:events`;
  if (!(await redis.exists(key))) return undefined;
  const info = (await redis.xinfo("STREAM", key)) as string[];
  return new Map(pairsOf(info)).get("last-generated-id");
}

async function lastEvents(redis: Redis): Promise<string | undefined> {
  const events = await Promise.all(
    [INTAKE_QUEUE, REMASK_QUEUE].map((queue) => lastEventOf(redis, queue)),
  );
  return events.filter(Boolean).join(" ") || undefined;
}

async function whenNotRewriting(redis: Redis) {
  for (;;) {
    const info = infoFields(await redis.info("persistence"));
    const states = ["aof_rewrite_in_progress", "aof_rewrite_scheduled"];
    if (states.every((state) => info(state) === "0")) return info;
    await sleep(50);
  }
}

/** Returns the size of the new file. */
async function rewrite(redis: Redis): Promise<number> {
  // A rewrite that is under way may have begun before the job was removed.
  await whenNotRewriting(redis);
  await redis.bgrewriteaof();
  const info = await whenNotRewriting(redis);
  if (info("aof_last_bgrewrite_status") !== "ok")
    throw new Error("Redis could not rewrite its append-only file");
  return Number(info("aof_base_size"));
}

/** Rewrites the file soon after a job has passed, and once more on stopping. Returns a function that stops it. */
export function startRewritingAof(context: Context) {
  const { ledger, log } = context;
  if (!ledger.files) return async () => {};
  let idleUntil = 0;
  const rewriteIfNeeded = async () => {
    const event = await lastEvents(ledger.redis);
    if (event === (await ledger.get(rewrites, INTAKE_QUEUE))) return;
    // If Redis is down, fail here and raise no fault, since an outage has its own warning.
    await ledger.checkWritable();
    idleUntil = context.now() + MINUTE;
    await withFailureReport(context, FAULT, async () => {
      const size = await rewrite(ledger.redis);
      idleUntil += Math.min((size / BYTES_PER_MINUTE) * MINUTE, MAX_IDLE_MS);
      await ledger.transactInBackground(async (tx) =>
        tx.put(rewrites, INTAKE_QUEUE, event),
      );
    });
  };
  const onError = (err: unknown) => log.debug({ err }, "no rewrite");
  const rewriting = runPeriodically(
    CHECK_INTERVAL_MS,
    () => context.now() >= idleUntil && rewriteIfNeeded(),
    onError,
  );
  void rewriting.runNow();
  return async () => {
    await rewriting.stop();
    await rewriteIfNeeded().catch(onError);
  };
}
