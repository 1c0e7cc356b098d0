import { setTimeout as sleep } from "node:timers/promises";
import { type Processor, Queue, Worker, type WorkerOptions } from "bullmq";
import type { Redis } from "ioredis";
import type { Logger } from "pino";
import { SecondaryConnection } from "../src/ledger/durability/secondary-connection.ts";
import type { Ledger } from "../src/ledger/ledger.ts";
import { HOUR, SECOND } from "../src/time/duration.ts";

/** For a job that must not be given up: the wait doubles from a second to an hour. */
export const RETRY = { attempts: 1_000_000, backoff: { type: "capped" } };

/** A failure whose other side has said how long to stay away. */
export class ComeBackLater extends Error {
  readonly wait: number;

  constructor(message: string, wait: number) {
    super(message);
    this.wait = wait;
  }
}

function waitAfter(attempts: number, error: Error | undefined): number {
  const doubled = Math.min(2 ** (attempts - 1) * SECOND, HOUR);
  return Math.max(doubled, error instanceof ComeBackLater ? error.wait : 0);
}

interface QueuesSetup {
  /** The ledger, if it is on this Redis. */
  ledger?: Ledger;
  waits?: boolean;
}

/** The BullMQ queues and workers on one Redis, with the settings they share. */
export class Queues {
  readonly address: string;
  readonly connection: Redis;
  readonly #secondary: SecondaryConnection;
  readonly #ledger?: Ledger;
  readonly #waits: boolean;
  readonly #log: Logger;
  readonly #queues = new Map<string, Queue>();
  readonly #workers: Worker[] = [];
  #impatient?: Queues;
  #isClosed = false;

  constructor(
    address: string,
    log: Logger,
    { ledger, waits = true }: QueuesSetup = {},
  ) {
    this.#ledger = ledger;
    this.address = address;
    this.#waits = waits;
    this.#secondary = new SecondaryConnection(address, ledger, {
      failFast: !waits,
    });
    this.connection = this.#secondary.redis;
    this.#log = log;
  }

  /** Waits for Redis, and gives the same queues on a connection where a command never outlasts an outage. */
  async whenConnected(): Promise<Queues> {
    this.#impatient ??= new Queues(this.address, this.#log, {
      ledger: this.#ledger,
      waits: false,
    });
    const connection = this.#impatient.connection;
    while (connection.status !== "ready") {
      if (this.#isClosed) throw new Error("The worker is stopping.");
      await sleep(100);
    }
    // A Redis that is frozen keeps its connections. If this fails, so does the next command.
    await connection.ping().catch(() => {});
    return this.#impatient;
  }

  /** For whoever acknowledges something once its jobs are queued. `add` may run again. */
  add(add: () => Promise<unknown>): Promise<void> {
    return this.#secondary.write(add);
  }

  /** For a running job that adds another: its own end must not reach a primary that lacks the new one. `add` may run again. */
  addDurably(add: () => Promise<unknown>): Promise<void> {
    return this.#secondary.writeDurably(add);
  }

  queue(name: string): Queue {
    let queue = this.#queues.get(name);
    if (!queue) {
      queue = new Queue(name, {
        connection: this.connection,
        // These would wait, or fail for good, if Redis went away just as the queue was made.
        skipWaitingForReady: !this.#waits,
        skipVersionCheck: !this.#waits,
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
    Kind: typeof Worker<Data> = Worker,
  ): Worker<Data> {
    const process: Processor<Data> = async (...given) => {
      // A replaced primary knows nothing of a job from the new one.
      await this.#secondary.align();
      return processor(...given);
    };
    const worker = new Kind(name, process, {
      connection: this.connection,
      concurrency: 8,
      removeOnComplete: { count: 0 },
      removeOnFail: { count: 0 },
      lockDuration: 10 * SECOND,
      stalledInterval: 3 * SECOND,
      // By default a job fails for good when its worker dies a second time.
      maxStalledCount: 1_000_000,
      settings: {
        backoffStrategy: (attempts, _type, error) => waitAfter(attempts, error),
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

  /** Lets running jobs finish, unless Redis is away and they cannot. */
  async close(): Promise<void> {
    this.#isClosed = true;
    const isAway = this.connection.status !== "ready";
    await Promise.all(this.#workers.map((worker) => worker.close(isAway)));
    await Promise.all([...this.#queues.values()].map((queue) => queue.close()));
    this.#secondary.close();
    await this.#impatient?.close();
  }
}
