import { type Block, fingerprintOf, type Link } from "./file.ts";

export interface Place {
  link: Link;
  block: Block;
}

/** Which blocks may hold a record, at eight bytes of memory for each. A record that never moved costs no reading. */
export class Shelf {
  readonly #places: Place[];
  /** Sorted. Each is a fingerprint, and then the number of its place. */
  readonly #marks: BigUint64Array;

  /** Newest first. */
  constructor(places: Place[]) {
    this.#places = places;
    const lists = places.map(({ block }) =>
      Buffer.from("fingerprints" in block ? block.fingerprints : "", "base64"),
    );
    const count = lists.reduce((sum, list) => sum + list.length / 4, 0);
    this.#marks = new BigUint64Array(count);
    let next = 0;
    for (const [place, list] of lists.entries()) {
      for (let at = 0; at < list.length; at += 4) {
        const fingerprint = BigInt(list.readUInt32BE(at));
        this.#marks[next++] = (fingerprint << 32n) | BigInt(place);
      }
    }
    this.#marks.sort();
  }

  /** Newest first. */
  placesOf(key: string, id: string): Place[] {
    const lowest = BigInt(fingerprintOf(key, id)) << 32n;
    let [low, high] = [0, this.#marks.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#marks[middle] as bigint) < lowest) low = middle + 1;
      else high = middle;
    }
    const found: Place[] = [];
    for (const mark of this.#marks.subarray(low)) {
      const place = this.#places[Number(mark - lowest)];
      if (!place) break;
      found.push(place);
    }
    return found;
  }
}
