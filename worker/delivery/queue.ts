import { type Job, type Queue, Worker } from "bullmq";
import { DeliveryError } from "../../src/cards/platform.ts";
import { SECOND } from "../../src/time/duration.ts";
import { cardsQueue } from "../queue-names.ts";
import { type Queues, RETRY } from "../queues.ts";
import type { NoticeJob } from "./notice-job.ts";

/** Priorities run from 1, which goes first. */
export type DeliveryJob = { priority: number } & (
  | { kind: "card"; id: string }
  | { kind: "question"; id: string }
  | ({ kind: "notice" } & NoticeJob)
);

const NOW = "deliver";
const LATER = "again";
/** For a platform that says to slow down, but not for how long. */
const USUAL_RATE_LIMIT = 5 * SECOND;
const SHORTEST_RATE_LIMIT = 100;

/** One platform's queue. At most one job for a hold waits, and at most one runs. */
export class DeliveryQueue {
  readonly #queues: Queues;
  readonly #queue: Queue;

  constructor(queues: Queues, platform: string) {
    this.#queues = queues;
    this.#queue = queues.queue(cardsQueue(platform));
  }

  /** With a fixed job id in place of deduplication, a change made while the job ran would be lost. */
  async add(jobs: DeliveryJob[]): Promise<void> {
    if (jobs.length === 0) return;
    await this.#queue.addBulk(
      jobs.map((data) => {
        const deduplication = { id: data.id, keepLastIfActive: true };
        return {
          name: NOW,
          data,
          opts: { ...RETRY, priority: data.priority, deduplication },
        };
      }),
    );
  }

  /** For a job that is running. */
  handOn(job: DeliveryJob, delay?: number): Promise<void> {
    return this.#queues.addDurably(() =>
      delay === undefined ? this.add([job]) : this.#addLater(job, delay),
    );
  }

  /** A job of its own waits, and then adds this one. If this one waited, so would the hold's next change. */
  async #addLater(job: DeliveryJob, delay: number): Promise<void> {
    const deduplication = {
      id: `${LATER}-${job.id}`,
      replace: true,
      keepLastIfActive: true,
    };
    await this.#queue.add(LATER, job, {
      ...RETRY,
      delay: Math.ceil(delay),
      deduplication,
    });
  }

  /** `run` throws a DeliveryError only for a rate limit. */
  work(run: (job: DeliveryJob) => Promise<void>): void {
    const handle = async ({ name, data }: Job<DeliveryJob>) => {
      try {
        await (name === LATER ? this.handOn(data) : run(data));
      } catch (error) {
        if (!(error instanceof DeliveryError)) throw error;
        // The job keeps its place, and every worker of this platform waits.
        const wait = Math.ceil(error.retryAfter ?? USUAL_RATE_LIMIT);
        await this.#queue.rateLimit(Math.max(wait, SHORTEST_RATE_LIMIT));
        throw Worker.RateLimitError();
      }
    };
    this.#queues.work(this.#queue.name, handle, {
      concurrency: 4,
      // The platform sets the pace, but BullMQ heeds `rateLimit` only where there is a limiter.
      limiter: { max: 1000, duration: SECOND },
    });
  }
}
