import { INTAKE_QUEUE } from "../src/calls/queue-names.ts";
import {
  checkWritable,
  connectWithOfflineQueue,
} from "../src/ledger/redis/connection.ts";
import { consumerGroups } from "../src/ledger/redis/replies.ts";
import { STREAM_KEY } from "../src/ledger/views/table.ts";
import type { Context } from "../src/operations/context.ts";
import { GROUP } from "./group.ts";
import {
  cardsQueue,
  REPLIES_QUEUE,
  TIMERS_QUEUE,
  WEBHOOKS_QUEUE,
} from "./queue-names.ts";
import { Queues } from "./queues.ts";

async function jobsIn(queues: Queues, queue: string) {
  const {
    waiting = 0,
    prioritized = 0,
    active = 0,
    delayed = 0,
  } = await queues
    .queue(queue)
    .getJobCounts("waiting", "prioritized", "active", "delayed");
  const counts = { waiting: waiting + prioritized, active, delayed };
  return Object.entries(counts).map(
    ([state, count]): [Record<string, string>, number] => [
      { queue, state },
      count,
    ],
  );
}

async function unhandledEvents({
  ledger: { redis },
}: Context): Promise<number> {
  const length = await redis.xlen(STREAM_KEY);
  if (length === 0) return 0;
  const groups = await consumerGroups(redis, STREAM_KEY);
  const group = groups.find(({ name }) => name === GROUP);
  // There is no group until the first worker has run.
  return group ? Number(group.lag) + Number(group.pending) : length;
}

/** Counts the events and jobs that wait for a worker, for the metrics. Any process can use it. */
export function openBacklog(
  context: Context,
  { address, queueAddress }: { address: string; queueAddress?: string },
) {
  const own = new Queues(address, context.log);
  const agentQueues = queueAddress
    ? new Queues(queueAddress, context.log)
    : own;
  const intake = connectWithOfflineQueue(queueAddress ?? address);
  const names = [
    TIMERS_QUEUE,
    REPLIES_QUEUE,
    WEBHOOKS_QUEUE,
    ...context.platforms.map(cardsQueue),
  ];
  return {
    events: () => unhandledEvents(context),
    ownJobs: async () =>
      (await Promise.all(names.map((name) => jobsIn(own, name)))).flat(),
    intakeJobs: () => jobsIn(agentQueues, INTAKE_QUEUE),
    checkIntake: () => checkWritable(intake),
    async close() {
      intake.disconnect();
      await own.close();
      if (agentQueues !== own) await agentQueues.close();
    },
  };
}
