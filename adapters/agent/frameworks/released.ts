import { createHash } from "node:crypto";

const MOST = 10_000;

const keyOf = (id: string | undefined, call: unknown) =>
  createHash("sha256")
    .update(JSON.stringify([id, call]))
    .digest("base64");

/**
 * The latest uses of tools that a person's yes has released. The desk refuses a repeat of an
 * approved call, but under a grant or with `again` only the model's id tells a replay from a new one.
 */
export class Released {
  readonly #keys = new Set<string>();

  refuseReplay(id: string | undefined, call: unknown): void {
    if (!id || !this.#keys.has(keyOf(id, call))) return;
    throw new Error(
      "Already used: this same call was approved and released before, so it was not run again.",
    );
  }

  /** Throws if a twin got there first. */
  add(id: string | undefined, call: unknown): void {
    this.refuseReplay(id, call);
    this.#keys.add(keyOf(id, call));
    const [oldest] = this.#keys;
    if (oldest && this.#keys.size > MOST) this.#keys.delete(oldest);
  }

  /** A call that failed may be asked for again. */
  forget(id: string | undefined, call: unknown): void {
    this.#keys.delete(keyOf(id, call));
  }
}
