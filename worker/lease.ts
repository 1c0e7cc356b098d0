import { SECOND } from "../src/time/duration.ts";

const BEAT = SECOND;
/** Shorter than what is left of a job's lock just before it is renewed. */
const LONGEST_STOP = 4 * SECOND;

export class LeaseLost extends Error {
  override message = "The worker was frozen, so the job starts again.";
}

/** A job's leave to act on what it has read. While its process was frozen, another worker may have done the job, or history gone back. */
export class Lease {
  #beatAt = performance.now();
  #isLost = false;
  readonly #timer = setInterval(() => this.#beat(), BEAT).unref();

  #beat(): void {
    const now = performance.now();
    this.#isLost ||= now - this.#beatAt > LONGEST_STOP;
    this.#beatAt = now;
  }

  check(): void {
    this.#beat();
    if (this.#isLost) throw new LeaseLost();
  }

  end(): void {
    clearInterval(this.#timer);
  }
}
