import { SECOND } from "../src/time/duration.ts";

const BEAT = SECOND;
/** Shorter than what is left of a job's lock just before it is renewed. */
const LONGEST_STOP = 4 * SECOND;

export class LeaseLost extends Error {
  override message = "The worker was frozen, so the job starts again.";
}

let beatAt: number | undefined;
let stops = 0;

/** Gives how often this process has been found frozen. */
function beat(): number {
  const now = performance.now();
  if (beatAt === undefined) setInterval(beat, BEAT).unref();
  else if (now - beatAt > LONGEST_STOP) stops++;
  beatAt = now;
  return stops;
}

/** A job's leave to act on what it has read. While its process was frozen, another worker may have done the job, or history gone back. */
export class Lease {
  readonly #stops = beat();

  check(): void {
    if (beat() !== this.#stops) throw new LeaseLost();
  }
}
