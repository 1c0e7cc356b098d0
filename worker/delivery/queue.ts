import { type Job, type Queue, Worker } from "bullmq";
import { DeliveryError, type Platform } from "../../src/cards/platform.ts";
import { SECOND } from "../../src/time/duration.ts";
import { cardsQueue } from "../queue-names.ts";
import { type Queues, RETRY } from "../queues.ts";
import type { CardJob } from "./card-job.ts";
import type { NoticeJob } from "./notice-job.ts";

/** Priority 1 runs first. */
export type DeliveryJob = (CardJob | NoticeJob) & { priority: number };

// The names of the two kinds of BullMQ job. A LATER job only waits, and then adds a NOW job.
const NOW = "deliver";
const LATER = "again";
/** How long to pause if a platform reports a rate limit without saying for how long. */
const DEFAULT_PAUSE_MS = 5 * SECOND;
const MIN_PAUSE_MS = 100;

/** One platform's queue. For each card, at most one job waits and at most one runs. */
export class DeliveryQueue {
  readonly platform: Platform;
  readonly #queues: Queues;
  readonly #queue: Queue;

  constructor(queues: Queues, platform: Platform) {
    this.platform = platform;
    this.#queues = queues;
    this.#queue = queues.queue(cardsQueue(platform.name));
  }

  /** It uses deduplication and not a fixed job id, which would drop a change made while the job runs. */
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

  /** Adds a job from within a running one. */
  requeue(job: DeliveryJob, delay?: number): Promise<void> {
    return this.#queues.addDurably(() =>
      delay === undefined ? this.add([job]) : this.#addLater(job, delay),
    );
  }

  /** If the job itself were delayed, deduplication would make the card's next change wait with it. */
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
        await (name === LATER ? this.requeue(data) : run(data));
      } catch (error) {
        if (!(error instanceof DeliveryError)) throw error;
        // The job keeps its place, and every worker of this platform waits.
        const wait = Math.ceil(error.retryAfter ?? DEFAULT_PAUSE_MS);
        await this.#queue.rateLimit(Math.max(wait, MIN_PAUSE_MS));
        throw Worker.RateLimitError();
      }
    };
    this.#queues.work(this.#queue.name, handle, {
      concurrency: 4,
      // This limit is never reached. It is here because BullMQ ignores `rateLimit` without a limiter.
      limiter: { max: 1000, duration: SECOND },
    });
  }
}
