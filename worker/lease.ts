import { SECOND } from "../src/time/duration.ts";
import { runPeriodically } from "../src/time/periodic.ts";

/** This is less than the time left on a job's BullMQ lock just before the lock is renewed. */
const MAX_STALL_MS = 4 * SECOND;

export class LeaseLost extends Error {
  override message = "The worker was frozen, so the job starts again.";
}

let lastBeatAt: number | undefined;
let stalls = 0;

/** Returns how many times this process has stalled. A stall shows as a long gap between two beats. */
function beat(): number {
  const now = performance.now();
  if (lastBeatAt === undefined) runPeriodically(SECOND, beat, () => {});
  else if (now - lastBeatAt > MAX_STALL_MS) stalls++;
  lastBeatAt = now;
  return stalls;
}

/**
 * A job takes a lease before it reads, and checks it before it sends anything. The lease is lost if
 * the process stalls, because another worker may have done the job meanwhile, or Redis been restored.
 */
export class Lease {
  readonly #stallsAtStart = beat();

  check(): void {
    if (beat() !== this.#stallsAtStart) throw new LeaseLost();
  }
}
