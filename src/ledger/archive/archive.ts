// Redis keeps everything in memory, so old events and finished records are moved to compressed files.
// Nothing is deleted: whatever Redis lacks is read from the files.
//
// Archiving (operations/archive/) repeats these steps until nothing old is left:
//   1. Choose the old entries (old-entries.ts) and the finished records.
//   2. Write them to a new file, and sync it (file.ts, move.ts).
//   3. In one script, make that file the archive's head and delete its contents from Redis (move.ts).
//
// Redis stores only the head: the name and hash of the newest file. Each file names the one before
// it in the same way. So a restored Redis reads just the files that it knew, and any altered byte is
// noticed. This file has the reading side.
import type { Redis } from "ioredis";
import { LRUCache } from "lru-cache";
import { Refusal } from "../../refusal.ts";
import { isFrom, isUpTo, NO_ENTRY, type Range } from "../entry-ids.ts";
import type { RawEntry } from "../events.ts";
import { orUnavailable } from "../redis/connection.ts";
import {
  nameOfRecord,
  recordOf,
  type SideTable,
  STREAM_KEY,
} from "../views/table.ts";
import {
  type Block,
  type FileIndex,
  type FileRef,
  linesOf,
  readIndex,
  readMembers,
  UnreadableFile,
} from "./file.ts";
import { type Location, Locator } from "./locator.ts";

const CACHED_BLOCKS = 64;

export interface ArchiveHead {
  newest: FileRef;
  /** Files that were given up as lost. Records are not looked for in them, or in older files. */
  lost?: string[];
}

/** The table's only record has the id `HEAD`. */
export const archiveHead: SideTable<ArchiveHead> = {
  key: "desk:archive",
  isSideTable: true,
};
export const HEAD = "head";

/** The id of the last entry that has been archived from a stream, given the head's JSON. */
export function lastArchived(head: string, stream = STREAM_KEY) {
  return recordOf<ArchiveHead>(head)?.newest.ends[stream];
}

export class Archive {
  readonly #redis: Redis;
  readonly #folder: string | undefined;
  // These two caches are keyed by the hash of the contents, so they cannot be stale.
  readonly #indexes = new Map<string, FileIndex>();
  readonly #blocks = new LRUCache<string, Map<string, string>>({
    max: CACHED_BLOCKS,
  });
  #locator: { head: string; ready: Promise<Locator> } | undefined;
  #lastBlockRead: Promise<unknown> = Promise.resolve();

  constructor(redis: Redis, folder?: string) {
    this.#redis = redis;
    this.#folder = folder;
  }

  get folder(): string {
    if (this.#folder) return this.#folder;
    throw new Refusal("unavailable", "Set DESK_ARCHIVE to reach the archive.");
  }

  /**
   * The head's JSON, or the empty string if nothing has been archived. Read it after looking for
   * something in Redis, so that it covers everything that had left Redis by then.
   */
  async head(): Promise<string> {
    return (await orUnavailable(this.#redis.hget(archiveHead.key, HEAD))) ?? "";
  }

  /** The JSON that each record was last archived with, or the empty string. A copy in Redis is newer. */
  async find(key: string, ids: string[], head?: string): Promise<string[]> {
    const found = ids.map(() => "");
    const json = head ?? (await this.head());
    if (json === "") return found;
    const locator = await this.#locatorFor(json);
    const wanted = ids.map((id, position) => {
      const name = nameOfRecord(key, id);
      return { position, name, locations: locator.locate(name) };
    });
    // Go through them in the order of their blocks, so that each block is read once.
    wanted.sort(
      ({ locations: [a] }, { locations: [b] }) =>
        (a?.file.number ?? 0) - (b?.file.number ?? 0) ||
        (a?.block.at ?? 0) - (b?.block.at ?? 0),
    );
    for (const { position, name, locations } of wanted) {
      for (const location of locations)
        found[position] ||= (await this.#readBlock(location)).get(name) ?? "";
    }
    return found;
  }

  /** A stream's archived entries in the range, one block at a time. */
  async *pages(head: string, stream: string, range: Range) {
    for await (const member of this.#membersIn(head, stream, range)) {
      const page = (await linesOf(member))
        .filter(([, id]) => isFrom(range.from, id) && isUpTo(range.to, id))
        .map(([, id, ...fields]): RawEntry => [id, fields]);
      if (page.length > 0) yield page;
    }
  }

  /** Throws if a file with that range of the ledger is missing or altered. Use it before streaming an answer. */
  async checkRange(range: Range): Promise<void> {
    const members = this.#membersIn(await this.head(), STREAM_KEY, range);
    while (!(await members.next()).done);
  }

  /** Throws unless the folder has every file that is not given up as lost. It bypasses the cache. */
  async check(): Promise<void> {
    const head = await this.head();
    this.#indexes.clear();
    if (head !== "") await this.#allBlocks(JSON.parse(head));
  }

  /** Each file that it opens is checked whole. A read of the whole stream opens every file. */
  async *#membersIn(head: string, stream: string, { from, to }: Range) {
    const isWanted = (block: Block) =>
      "stream" in block &&
      block.stream === stream &&
      isFrom(from, block.last) &&
      isUpTo(to, block.first);
    const isEverything = isFrom(from, NO_ENTRY) && to === "+";
    const files: [FileRef, Block[]][] = [];
    let file = recordOf<ArchiveHead>(head)?.newest;
    while (file && isFrom(from, file.ends[stream] ?? NO_ENTRY)) {
      const { blocks, previous } = await this.#indexOf(file);
      if (isEverything || blocks.some(isWanted)) files.push([file, blocks]);
      file = previous;
    }
    for (const [file, blocks] of files.reverse()) {
      const all = [...blocks, file.index];
      const members = await readMembers(this.folder, file, all);
      for (const [position, block] of blocks.entries())
        if (isWanted(block)) yield members[position] as Buffer;
    }
  }

  async #indexOf(file: FileRef): Promise<FileIndex> {
    const { hash } = file.index;
    const index =
      this.#indexes.get(hash) ?? (await readIndex(this.folder, file));
    this.#indexes.set(hash, index);
    return index;
  }

  /** The blocks of all files, newest file first, up to one that was given up as lost. */
  async #allBlocks({ newest, lost }: ArchiveHead): Promise<Location[]> {
    const locations: Location[] = [];
    try {
      for (let file: FileRef | undefined = newest; file; ) {
        const { blocks, previous }: FileIndex = await this.#indexOf(file);
        for (const block of blocks) locations.push({ file, block });
        file = previous;
      }
    } catch (error) {
      if (!(error instanceof UnreadableFile && lost?.includes(error.file)))
        throw error;
    }
    return locations;
  }

  /** The locator is built once for each head. A failure is not cached, since the file may be put back. */
  #locatorFor(head: string): Promise<Locator> {
    if (this.#locator?.head === head) return this.#locator.ready;
    const ready = this.#allBlocks(JSON.parse(head)).then(
      (locations) => new Locator(locations),
    );
    this.#locator = { head, ready };
    ready.catch(() => {
      if (this.#locator?.ready === ready) this.#locator = undefined;
    });
    return ready;
  }

  /** Blocks are read one at a time, so that a thousand lookups do not open a thousand files. */
  #readBlock({ file, block }: Location): Promise<Map<string, string>> {
    const read = this.#lastBlockRead.then(async () => {
      const cached = this.#blocks.get(block.hash);
      if (cached) return cached;
      const [member] = await readMembers(this.folder, file, [block]);
      const records = new Map<string, string>();
      for (const [key, id, json = ""] of await linesOf(member as Buffer))
        records.set(nameOfRecord(key, id), json);
      this.#blocks.set(block.hash, records);
      return records;
    });
    this.#lastBlockRead = read.catch(() => {});
    return read;
  }
}
