import { setTimeout as sleep } from "node:timers/promises";
import { type Processor, Queue, Worker, type WorkerOptions } from "bullmq";
import type { Redis } from "ioredis";
import type { Logger } from "pino";
import { SecondaryConnection } from "../src/ledger/durability/secondary-connection.ts";
import type { Ledger } from "../src/ledger/ledger.ts";
import { HOUR, SECOND } from "../src/time/duration.ts";

/** Options for a job that must never be given up. The delay between tries doubles from a second to an hour. */
export const RETRY = { attempts: 1_000_000, backoff: { type: "capped" } };

/** A failure in which the other side said how long to wait before the next try. */
export class RetryAfter extends Error {
  readonly wait: number;

  constructor(message: string, wait: number) {
    super(message);
    this.wait = wait;
  }
}

function retryDelay(attempts: number, error: Error | undefined): number {
  const doubled = Math.min(2 ** (attempts - 1) * SECOND, HOUR);
  return Math.max(doubled, error instanceof RetryAfter ? error.wait : 0);
}

interface QueuesSetup {
  /** The ledger, if it is on this Redis. */
  ledger?: Ledger;
  /** Whether a command fails while Redis is down, instead of waiting for it. */
  failFast?: boolean;
}

/** The BullMQ queues and workers on one Redis, with the settings they share. */
export class Queues {
  readonly address: string;
  readonly connection: Redis;
  readonly #secondary: SecondaryConnection;
  readonly #ledger?: Ledger;
  readonly #isFailFast: boolean;
  readonly #log: Logger;
  readonly #queues = new Map<string, Queue>();
  readonly #workers: Worker[] = [];
  #failFastQueues?: Queues;
  #isClosed = false;

  constructor(
    address: string,
    log: Logger,
    { ledger, failFast = false }: QueuesSetup = {},
  ) {
    this.#ledger = ledger;
    this.address = address;
    this.#isFailFast = failFast;
    this.#secondary = new SecondaryConnection(address, ledger, {
      failFast,
    });
    this.connection = this.#secondary.redis;
    this.#log = log;
  }

  /** Waits for Redis, and returns the same queues on a connection that never sends a command late, after an outage. */
  async whenConnected(): Promise<Queues> {
    this.#failFastQueues ??= new Queues(this.address, this.#log, {
      ledger: this.#ledger,
      failFast: true,
    });
    const connection = this.#failFastQueues.connection;
    while (connection.status !== "ready") {
      if (this.#isClosed) throw new Error("The worker is stopping.");
      await sleep(100);
    }
    // A frozen Redis keeps its connections open, so wait for an answer too.
    await connection.ping().catch(() => {});
    return this.#failFastQueues;
  }

  /** Runs `add`, and repeats it if a failover may have sent its jobs to the old primary. */
  add(add: () => Promise<unknown>): Promise<void> {
    return this.#secondary.write(add);
  }

  /** Like `add`, and waits for the replicas. A job that adds another needs this, or a failover could lose both. */
  addDurably(add: () => Promise<unknown>): Promise<void> {
    return this.#secondary.writeDurably(add);
  }

  queue(name: string): Queue {
    let queue = this.#queues.get(name);
    if (!queue) {
      queue = new Queue(name, {
        connection: this.connection,
        // On a fail-fast connection these checks would hang, or break the queue for good, if Redis were down.
        skipWaitingForReady: this.#isFailFast,
        skipVersionCheck: this.#isFailFast,
        // Nothing of ours reads BullMQ's own events, and by default it keeps 10,000 a queue.
        streams: { events: { maxLen: 100 } },
      });
      queue.on("error", (err) =>
        this.#log.debug({ err, queue: name }, "queue error"),
      );
      this.#queues.set(name, queue);
    }
    return queue;
  }

  /** Finished jobs are removed, and a dead worker's jobs run again within seconds. */
  work<Data>(
    name: string,
    processor: Processor<Data>,
    options: Partial<WorkerOptions> = {},
    WorkerClass: typeof Worker<Data> = Worker,
  ): Worker<Data> {
    const process: Processor<Data> = async (...given) => {
      // The job may come from a new primary, so the ledger must not be read from the old one.
      await this.#secondary.align();
      return processor(...given);
    };
    const worker = new WorkerClass(name, process, {
      connection: this.connection,
      concurrency: 8,
      removeOnComplete: { count: 0 },
      removeOnFail: { count: 0 },
      lockDuration: 10 * SECOND,
      stalledInterval: 3 * SECOND,
      // By default a job fails for good when its worker dies a second time.
      maxStalledCount: 1_000_000,
      settings: {
        backoffStrategy: (attempts, _type, error) =>
          retryDelay(attempts, error),
      },
      ...options,
    });
    worker.on("error", (err) =>
      this.#log.debug({ err, queue: name }, "worker error"),
    );
    worker.on("failed", (_job, err) =>
      this.#log.warn({ err, queue: name }, "a job failed"),
    );
    this.#workers.push(worker);
    return worker;
  }

  /** Lets running jobs finish, unless Redis is down and they cannot. */
  async close(): Promise<void> {
    this.#isClosed = true;
    const isDown = this.connection.status !== "ready";
    await Promise.all(this.#workers.map((worker) => worker.close(isDown)));
    await Promise.all([...this.#queues.values()].map((queue) => queue.close()));
    this.#secondary.close();
    await this.#failFastQueues?.close();
  }
}
