import { hash, randomUUID } from "node:crypto";

/**
 * A set of ids that stores only an eight-byte hash of each, in an open-addressing table, so that
 * millions fit in little memory. The hash is salted, so nobody can craft two ids that collide.
 */
export class IdSet {
  readonly #salt = randomUUID();
  #slots = new Float64Array(1024);
  #size = 0;

  has(id: string): boolean {
    return this.#slots[this.#slotOf(this.#hashOf(id))] !== 0;
  }

  add(id: string): void {
    this.#put(this.#hashOf(id));
    if (this.#size < this.#slots.length * 0.8) return;
    const old = this.#slots;
    this.#slots = new Float64Array(old.length * 2);
    this.#size = 0;
    for (const number of old) if (number !== 0) this.#put(number);
  }

  #hashOf(id: string): number {
    return Number.parseInt(hash("sha1", this.#salt + id).slice(0, 13), 16) + 1;
  }

  #put(number: number): void {
    const slot = this.#slotOf(number);
    if (this.#slots[slot] === 0) this.#size++;
    this.#slots[slot] = number;
  }

  /** The slot that has this hash, or the empty one where it would go. An empty slot holds 0. */
  #slotOf(number: number): number {
    const slots = this.#slots;
    let slot = number % slots.length;
    while (slots[slot] !== 0 && slots[slot] !== number)
      slot = (slot + 1) % slots.length;
    return slot;
  }
}
