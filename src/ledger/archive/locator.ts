import { crc32 } from "node:zlib";
import type { Block, FileRef } from "./file.ts";

export interface Location {
  file: FileRef;
  block: Block;
}

/**
 * Finds the blocks that may hold a record from the CRC-32 of its name, so that looking up a record
 * that was never archived reads no file. It takes eight bytes of memory for each archived record.
 */
export class Locator {
  readonly #locations: Location[];
  /** Sorted. The high 32 bits of each are a record's CRC, and the low ones its position in `#locations`. */
  readonly #entries: BigUint64Array;

  constructor(newestFirst: Location[]) {
    this.#locations = newestFirst;
    const lists = newestFirst.map(({ block }) =>
      Buffer.from("fingerprints" in block ? block.fingerprints : "", "base64"),
    );
    const count = lists.reduce((sum, list) => sum + list.length / 4, 0);
    this.#entries = new BigUint64Array(count);
    let next = 0;
    for (const [position, list] of lists.entries()) {
      for (let offset = 0; offset < list.length; offset += 4) {
        const crc = BigInt(list.readUInt32BE(offset));
        this.#entries[next++] = (crc << 32n) | BigInt(position);
      }
    }
    this.#entries.sort();
  }

  /** The candidate blocks, newest first. There are several if the record was archived again or CRCs collide. */
  locate(recordName: string): Location[] {
    const lowest = BigInt(crc32(recordName)) << 32n;
    let [low, high] = [0, this.#entries.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#entries[middle] as bigint) < lowest) low = middle + 1;
      else high = middle;
    }
    const found: Location[] = [];
    for (const entry of this.#entries.subarray(low)) {
      // For an entry with another CRC, the difference is too large to be a position.
      const location = this.#locations[Number(entry - lowest)];
      if (!location) break;
      found.push(location);
    }
    return found;
  }
}
