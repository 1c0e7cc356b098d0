import type { Platform } from "../src/cards/platform.ts";
import type { Context } from "../src/operations/context.ts";
import { startDelivery } from "./delivery/delivery.ts";
import { Follower } from "./follower.ts";
import { startForgettingJobs } from "./forget-jobs.ts";
import { startIntake } from "./intake.ts";
import { Queues } from "./queues.ts";
import { startReplies } from "./replies.ts";
import { startTimers } from "./timers.ts";
import { startWebhooks } from "./webhooks.ts";

export interface WorkerSetup {
  /** The ledger's Redis. */
  address: string;
  /** The Redis of outside producers, if it is another. */
  queueAddress?: string;
  platforms: Platform[];
}

/** Starts all background work, and returns how to stop it. */
export async function startWorker(context: Context, setup: WorkerSetup) {
  const { address, queueAddress, platforms } = setup;
  const queues = new Queues(address, context.log, { ledger: context.ledger });
  const outside = queueAddress ? new Queues(queueAddress, context.log) : queues;
  startIntake(context, outside);
  const follower = new Follower(context, queues, [
    await startTimers(context, queues),
    await startDelivery(context, queues, platforms),
    startReplies(context, queues, outside),
    startWebhooks(context, queues),
  ]);
  const stopForgetting = startForgettingJobs(context);
  return async () => {
    follower.close();
    await queues.close();
    if (outside !== queues) await outside.close();
    await stopForgetting();
  };
}
