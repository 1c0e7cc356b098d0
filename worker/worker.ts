// The worker does everything that follows from an event but that no request waits for. The follower
// reads new events from the ledger and passes them to four handlers, which queue BullMQ jobs: timers,
// cards, replies to queued calls, and webhooks. Every job is safe to run twice.
import type { Platform } from "../src/cards/platform.ts";
import type { Context } from "../src/operations/context.ts";
import { startRewritingAof } from "./aof-rewrite.ts";
import { startDelivery } from "./delivery/delivery.ts";
import { Follower } from "./follower.ts";
import { startIntake } from "./intake.ts";
import { Queues } from "./queues.ts";
import { startReplies } from "./replies.ts";
import { startTimers } from "./timers.ts";
import { startWebhooks } from "./webhooks.ts";

interface WorkerSetup {
  /** The ledger's Redis. */
  address: string;
  /** DESK_QUEUE_URL, if agents queue their calls on a separate Redis. */
  queueAddress?: string;
  platforms: Platform[];
}

/** Starts all background work, and returns a function that stops it. */
export async function startWorker(context: Context, setup: WorkerSetup) {
  const { address, queueAddress, platforms } = setup;
  const queues = new Queues(address, context.log, { ledger: context.ledger });
  const agentQueues = queueAddress
    ? new Queues(queueAddress, context.log)
    : queues;
  startIntake(context, agentQueues);
  const follower = new Follower(context, queues, [
    await startTimers(context, queues),
    await startDelivery(context, queues, platforms),
    startReplies(context, queues, agentQueues),
    startWebhooks(context, queues),
  ]);
  const stopRewriting = startRewritingAof(context);
  return async () => {
    follower.close();
    await queues.close();
    if (agentQueues !== queues) await agentQueues.close();
    await stopRewriting();
  };
}
