import { hash, randomUUID } from "node:crypto";

/** A set of ids that keeps eight bytes of each, outside the heap. The salt keeps anyone from making two collide. */
export class IdSet {
  readonly #salt = randomUUID();
  #slots = new Float64Array(1024);
  #size = 0;

  has(id: string): boolean {
    return this.#slots[this.#slotOf(this.#numberOf(id))] !== 0;
  }

  add(id: string): void {
    this.#put(this.#numberOf(id));
    if (this.#size < this.#slots.length * 0.8) return;
    const old = this.#slots;
    this.#slots = new Float64Array(old.length * 2);
    this.#size = 0;
    for (const number of old) if (number !== 0) this.#put(number);
  }

  #numberOf(id: string): number {
    return Number.parseInt(hash("sha1", this.#salt + id).slice(0, 13), 16) + 1;
  }

  #put(number: number): void {
    const slot = this.#slotOf(number);
    if (this.#slots[slot] === 0) this.#size++;
    this.#slots[slot] = number;
  }

  /** Where it is, or the free slot where it would go. */
  #slotOf(number: number): number {
    const slots = this.#slots;
    let slot = number % slots.length;
    while (slots[slot] !== 0 && slots[slot] !== number)
      slot = (slot + 1) % slots.length;
    return slot;
  }
}
