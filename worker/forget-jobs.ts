// A queued job has unmasked arguments until it is taken or refused, and a decision has its reason as
// typed until it is masked again. Both stay in Redis's append-only file until that is rewritten.
// Only the embedded Redis is ours to rewrite.
import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import { infoFields, pairsOf } from "../src/ledger/redis/replies.ts";
import { sideTable } from "../src/ledger/views/table.ts";
import type { Context } from "../src/operations/context.ts";
import { withFailureReport } from "../src/operations/findings/failures.ts";
import { coalesce } from "../src/time/coalesce.ts";
import { MINUTE, SECOND } from "../src/time/duration.ts";
import { INTAKE_QUEUE, REMASK_QUEUE } from "./queue-names.ts";

const CHECK_EVERY = 5 * SECOND;
/** A rewrite writes the whole ledger, so a larger one is rewritten less often. */
const BYTES_PER_MINUTE = 1024 * 1024;
const LONGEST_REST = 30 * MINUTE;

/** The queues' last events before the last rewrite. It is in Redis, so a restart forgets no job. */
const rewrites = sideTable<string>("rewrites");

const FAULT = {
  key: "redis:rewrite",
  title: "The arguments of past jobs cannot be cleared from Redis's files",
  detail: "The desk keeps trying. See redis.log in the data folder.",
};

/** BullMQ adds an event whenever a job comes, ends or is removed. */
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

/** Gives the size of the new file. */
async function rewrite(redis: Redis): Promise<number> {
  // One that is under way may have begun before the job was removed.
  await whenNotRewriting(redis);
  await redis.bgrewriteaof();
  const info = await whenNotRewriting(redis);
  if (info("aof_last_bgrewrite_status") !== "ok")
    throw new Error("Redis could not rewrite its append-only file");
  return Number(info("aof_base_size"));
}

/** Rewrites the file soon after a job has passed, and once more on stopping. Gives how to stop. */
export function startForgettingJobs(context: Context) {
  const { ledger, log } = context;
  if (!ledger.files) return async () => {};
  let restUntil = 0;
  const rewriteIfNeeded = async () => {
    const event = await lastEvents(ledger.redis);
    if (event === (await ledger.get(rewrites, INTAKE_QUEUE))) return;
    // An outage has its own warning.
    await ledger.checkWritable();
    restUntil = context.now() + MINUTE;
    await withFailureReport(context, FAULT, async () => {
      const size = await rewrite(ledger.redis);
      restUntil += Math.min((size / BYTES_PER_MINUTE) * MINUTE, LONGEST_REST);
      await ledger.transactInBackground(async (tx) =>
        tx.put(rewrites, INTAKE_QUEUE, event),
      );
    });
  };
  const round = coalesce(() =>
    rewriteIfNeeded().catch((err) => log.debug({ err }, "no rewrite")),
  );
  void round();
  const timer = setInterval(() => {
    if (context.now() >= restUntil) void round();
  }, CHECK_EVERY);
  return () => {
    clearInterval(timer);
    return round();
  };
}
