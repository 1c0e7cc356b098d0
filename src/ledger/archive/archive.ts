// Reads what has moved out of Redis. Redis names the newest file and each file the one before it,
// so the archive is always the one that belongs to this Redis, also after a restore.
import type { Redis } from "ioredis";
import { Refusal } from "../../refusal.ts";
import { isFrom, isUpTo, NO_ENTRY, type Range } from "../entry-ids.ts";
import type { RawEntry } from "../events.ts";
import { orUnavailable } from "../redis/connection.ts";
import { type SideTable, STREAM_KEY } from "../views/table.ts";
import {
  type Block,
  type Index,
  type Link,
  linesOf,
  readIndex,
  readMembers,
  UnreadableFile,
} from "./file.ts";
import { type Place, Shelf } from "./shelf.ts";

export interface Head {
  newest: Link;
  /** Files that were given up for lost. Records are no longer looked for in them, or before them. */
  lost?: string[];
}

/** Its one record is `HEAD`. */
export const archiveHead: SideTable<Head> = {
  key: "desk:archive",
  isSideTable: true,
};
export const HEAD = "head";

/** The id of the last entry that has left the ledger's stream, by the head's JSON. */
export function lastArchived(head: string | null): string | undefined {
  return head ? (JSON.parse(head) as Head).newest.ends[STREAM_KEY] : undefined;
}

const BLOCKS_KEPT = 64;

export class Archive {
  readonly #redis: Redis;
  readonly #folder: string | undefined;
  /** By their hashes, so nothing here can be stale. */
  readonly #indexes = new Map<string, Index>();
  readonly #blocks = new Map<string, Map<string, string>>();
  #shelf: { head: string; ready: Promise<Shelf> } | undefined;
  #reading: Promise<unknown> = Promise.resolve();

  constructor(redis: Redis, folder?: string) {
    this.#redis = redis;
    this.#folder = folder;
  }

  get folder(): string {
    if (this.#folder) return this.#folder;
    throw new Refusal("unavailable", "Set DESK_ARCHIVE to reach the archive.");
  }

  /** The head's JSON, or the empty string. Ask after looking in Redis: it then covers all that had left. */
  async head(): Promise<string> {
    return (await orUnavailable(this.#redis.hget(archiveHead.key, HEAD))) ?? "";
  }

  /** The JSON that each record last moved with, or the empty string. What Redis has is newer. */
  async find(key: string, ids: string[], head?: string): Promise<string[]> {
    const json = head ?? (await this.head());
    if (json === "") return ids.map(() => "");
    const shelf = await this.#shelfOf(json);
    const found = ids.map(() => "");
    const wanted = ids.map((id, at) => ({
      at,
      id,
      places: shelf.placesOf(key, id),
    }));
    // In the order of their blocks, so that each is read once.
    const inOrder = wanted.sort(
      ({ places: [a] }, { places: [b] }) =>
        (a?.link.number ?? 0) - (b?.link.number ?? 0) ||
        (a?.block.at ?? 0) - (b?.block.at ?? 0),
    );
    for (const { at, id, places } of inOrder) {
      for (const place of places) {
        found[at] ||= (await this.#recordsAt(place)).get(`${key} ${id}`) ?? "";
      }
    }
    return found;
  }

  /** A stream's entries in the range, a block at a time. */
  async *pages(
    head: Head,
    stream: string,
    range: Range,
  ): AsyncGenerator<RawEntry[]> {
    const { from, to } = range;
    for await (const member of this.#membersIn(head, stream, range)) {
      const page = (await linesOf(member))
        .filter(([, id]) => isFrom(from, id) && isUpTo(to, id))
        .map(([, id, ...fields]): RawEntry => [id, fields]);
      if (page.length > 0) yield page;
    }
  }

  /** Refuses if a file with that range of the ledger is missing or altered. An answer that has begun can only break off. */
  async checkRange(range: Range): Promise<void> {
    const head = await this.head();
    if (head === "") return;
    const members = this.#membersIn(JSON.parse(head), STREAM_KEY, range);
    while (!(await members.next()).done);
  }

  /** Each file that is opened is checked whole, and the widest range opens even those with no entries. */
  async *#membersIn({ newest }: Head, stream: string, { from, to }: Range) {
    const isWanted = (block: Block) =>
      "stream" in block &&
      block.stream === stream &&
      isFrom(from, block.last) &&
      isUpTo(to, block.first);
    const isEverything = isFrom(from, NO_ENTRY) && to === "+";
    const files: [Link, Block[]][] = [];
    let link: Link | undefined = newest;
    while (link && isFrom(from, link.ends[stream] ?? NO_ENTRY)) {
      const { blocks, previous }: Index = await this.#indexOf(link);
      if (isEverything || blocks.some(isWanted)) files.push([link, blocks]);
      link = previous;
    }
    for (const [link, blocks] of files.reverse()) {
      const members = await readMembers(this.folder, link, [
        ...blocks,
        link.index,
      ]);
      for (const [place, block] of blocks.entries())
        if (isWanted(block)) yield members[place] as Buffer;
    }
  }

  /** Refuses unless every file that is not given up is in this folder. It reads their indexes anew. */
  async check(): Promise<void> {
    const head = await this.head();
    this.#indexes.clear();
    if (head !== "") await this.#placesIn(JSON.parse(head));
  }

  async #indexOf(link: Link): Promise<Index> {
    const index =
      this.#indexes.get(link.index.hash) ??
      (await readIndex(this.folder, link));
    this.#indexes.set(link.index.hash, index);
    return index;
  }

  async #placesIn({ newest, lost }: Head): Promise<Place[]> {
    const places: Place[] = [];
    try {
      for (let link: Link | undefined = newest; link; ) {
        const { blocks, previous }: Index = await this.#indexOf(link);
        for (const block of blocks) places.push({ link, block });
        link = previous;
      }
    } catch (error) {
      if (!(error instanceof UnreadableFile && lost?.includes(error.file)))
        throw error;
    }
    return places;
  }

  #shelfOf(head: string): Promise<Shelf> {
    if (this.#shelf?.head === head) return this.#shelf.ready;
    const ready = this.#placesIn(JSON.parse(head)).then(
      (places) => new Shelf(places),
    );
    this.#shelf = { head, ready };
    ready.catch(() => {
      if (this.#shelf?.ready === ready) this.#shelf = undefined;
    });
    return ready;
  }

  /** One at a time, so that a thousand readers open one file and share its block. */
  #recordsAt({ link, block }: Place): Promise<Map<string, string>> {
    const read = this.#reading.then(async () => {
      let records = this.#blocks.get(block.hash);
      if (!records) {
        const [member] = await readMembers(this.folder, link, [block]);
        const lines = await linesOf(member as Buffer);
        records = new Map(
          lines.map(([key, id, json = ""]) => [`${key} ${id}`, json]),
        );
      }
      this.#blocks.delete(block.hash);
      this.#blocks.set(block.hash, records);
      const [oldest = ""] = this.#blocks.keys();
      if (this.#blocks.size > BLOCKS_KEPT) this.#blocks.delete(oldest);
      return records;
    });
    this.#reading = read.catch(() => {});
    return read;
  }
}
