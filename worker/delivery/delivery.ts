// Delivers cards and direct messages to the chat platforms:
//   1. The follower passes on new events, and `JobPlanner` queues a job for each message that they affect.
//   2. Each platform has its own queue (queue.ts), so that one's outage never delays another.
//   3. A job renders the current state (card-job.ts, notice-job.ts), and sends it (sender.ts).
import { DeliveryError, type Platform } from "../../src/cards/platform.ts";
import { isBatchId } from "../../src/holds/batch.ts";
import type { Context } from "../../src/operations/context.ts";
import {
  clearFailure,
  reportFailure,
} from "../../src/operations/findings/failures.ts";
import { gather } from "../../src/operations/holds/batches.ts";
import { SECOND } from "../../src/time/duration.ts";
import { type Handler, holdEventsIn } from "../follower.ts";
import { LeaseLost } from "../lease.ts";
import type { Queues } from "../queues.ts";
import { showCard } from "./card-job.ts";
import { sendNotice } from "./notice-job.ts";
import { JobPlanner, queuesReaching } from "./planner.ts";
import { type DeliveryJob, DeliveryQueue } from "./queue.ts";
import { Sender } from "./sender.ts";

/** A batch's card changes with each of its calls, so its edits are spaced out to spare the rate limit. */
const BATCH_EDIT_INTERVAL_MS = SECOND;

/** Runs the jobs of one platform's queue. */
function startSending(
  context: Context,
  queue: DeliveryQueue,
  allQueues: DeliveryQueue[],
): void {
  const { platform } = queue;
  const nextEditAt = new Map<string, number>();

  /** How long a batch's card must wait for its next edit. Undefined lets the edit go ahead. */
  function throttle(id: string): number | undefined {
    if (!isBatchId(id)) return undefined;
    const now = performance.now();
    for (const [batch, at] of nextEditAt)
      if (at <= now) nextEditAt.delete(batch);
    const at = nextEditAt.get(id);
    if (at) return at - now;
    nextEditAt.set(id, now + BATCH_EDIT_INTERVAL_MS);
    return undefined;
  }

  async function run(job: DeliveryJob): Promise<void> {
    const sender = new Sender(context, platform, job.id);
    if (job.kind !== "notice") {
      const delay = throttle(job.id) ?? (await showCard(sender, job));
      if (delay !== undefined) await queue.requeue(job, delay);
      return;
    }
    const failure = await sendNotice(sender, job);
    if (!failure) return;
    const routes = queuesReaching(context, job.person, allQueues);
    const nextRoute = routes[routes.indexOf(queue) + 1];
    if (failure.isLasting && nextRoute) await nextRoute.requeue(job);
    else await queue.requeue(job, failure.retryIn);
  }

  // The sender reports what a platform refuses. This reports whatever else goes wrong.
  queue.work(async (job) => {
    const what =
      job.kind === "notice"
        ? `A message to ${job.person}`
        : `The card of ${job.id}`;
    const fault = {
      key: `delivery-job:${platform.name}:${job.id}`,
      title: `${what} cannot be prepared for ${platform.title}`,
      detail: "It is tried again. Run `desk doctor`, and see the worker's log.",
    };
    try {
      await run(job);
    } catch (error) {
      if (error instanceof LeaseLost) return await queue.requeue(job);
      const isRateLimit = error instanceof DeliveryError;
      if (!isRateLimit) await reportFailure(context, fault, error);
      throw error;
    }
    await clearFailure(context, fault.key);
  });
}

export async function startDelivery(
  context: Context,
  queues: Queues,
  platforms: Platform[],
): Promise<Handler> {
  // With no chat, holds are still grouped into batches, for the web page and the terminal.
  if (platforms.length === 0) {
    return (batch) => {
      const opened = holdEventsIn(batch)
        .filter(({ event }) => event.type === "hold.opened")
        .map(({ hold }) => hold);
      return gather(context, opened);
    };
  }
  const all = platforms.map((platform) => new DeliveryQueue(queues, platform));
  const planner = new JobPlanner(context, all);
  await planner.queueMissingCards();
  for (const queue of all) startSending(context, queue, all);
  return ({ entries }) => planner.queueJobsFor(entries);
}
