import { createHash } from "node:crypto";

const MAX_REMEMBERED = 10_000;

const keyOf = (id: string | undefined, call: unknown) =>
  createHash("sha256")
    .update(JSON.stringify([id, call]))
    .digest("base64");

/**
 * Remembers recent tool uses that a person or a grant released. The desk refuses a repeat of an
 * approved call, but under a grant or with `again`, only the model's id tells a replay from a new call.
 */
export class ReplayGuard {
  readonly #keys = new Set<string>();

  check(id: string | undefined, call: unknown): void {
    if (!id || !this.#keys.has(keyOf(id, call))) return;
    throw new Error(
      "Already used: this same call was approved and released before, so it was not run again.",
    );
  }

  /** Throws if an identical use was released while this one waited. */
  add(id: string | undefined, call: unknown): void {
    this.check(id, call);
    this.#keys.add(keyOf(id, call));
    const [oldest] = this.#keys;
    if (oldest && this.#keys.size > MAX_REMEMBERED) this.#keys.delete(oldest);
  }

  /** A call that failed may be asked for again. */
  forget(id: string | undefined, call: unknown): void {
    this.#keys.delete(keyOf(id, call));
  }
}
