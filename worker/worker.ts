import type { Platform } from "../src/cards/platform.ts";
import type { Desk } from "../src/operations/desk.ts";
import { startDelivery } from "./cards/delivery.ts";
import { Follower } from "./follower.ts";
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
export async function startWorker(desk: Desk, setup: WorkerSetup) {
  const { address, queueAddress, platforms } = setup;
  const names = platforms.map(({ name }) => name);
  const queues = new Queues(address, desk.log);
  const outside = queueAddress ? new Queues(queueAddress, desk.log) : queues;
  startIntake(desk, outside);
  const follower = new Follower(desk, address, [
    await startTimers(desk, queues, names),
    await startDelivery(desk, queues, platforms),
    startReplies(desk, queues, outside),
    startWebhooks(desk, queues),
  ]);
  return async () => {
    follower.close();
    await queues.close();
    if (outside !== queues) await outside.close();
  };
}
