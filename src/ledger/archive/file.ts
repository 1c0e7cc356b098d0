// The format of one archive file. It is a series of gzip members, so `zcat` can read it whole and we
// can read any member alone. Each member holds lines of JSON. The last is the file's index, which
// lists the other members, called blocks, with their hashes.
import { hash, randomUUID } from "node:crypto";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { crc32, gunzip, gzip } from "node:zlib";
import { messageOf, Refusal } from "../../refusal.ts";
import { nameOfRecord } from "../views/table.ts";

const FORMAT = 1;
/** In characters before compression. Blocks of records are smaller, since records are read singly. */
const BLOCK_SIZE = { entries: 256 * 1024, records: 32 * 1024 };

/** Either an entry of a stream with its fields, or a record of a hash with its JSON. */
export type Line = [key: string, id: string, ...values: string[]];

/** A gzip member's offset and length in the file, and the SHA-256 of those bytes. */
interface Member {
  at: number;
  size: number;
  hash: string;
}

export type Block = Member &
  (
    | { stream: string; first: string; last: string }
    /** The CRC-32 of the name of each record in the block, in base64. */
    | { fingerprints: string }
  );

/** Refers to a file. The hash of its index covers every byte of it, and of all the files before it. */
export interface FileRef {
  name: string;
  number: number;
  index: Member;
  /** For each stream, the last entry in this file or an earlier one. */
  ends: Record<string, string>;
}

export interface FileIndex {
  format: number;
  previous?: FileRef;
  blocks: Block[];
}

export interface Contents {
  /** One list for each stream, oldest first. */
  entries: Line[][];
  records: Line[];
}

export class UnreadableFile extends Refusal {
  readonly file: string;

  constructor(folder: string, file: string, problem: string) {
    super(
      "unavailable",
      `The archive file ${join(folder, file)} ${problem}. Put it back from a backup, or set DESK_ARCHIVE to the folder that has it.`,
    );
    this.file = file;
  }
}

function fingerprintsOf(lines: Line[]): string {
  const bytes = Buffer.alloc(lines.length * 4);
  for (const [position, [key, id]] of lines.entries())
    bytes.writeUInt32BE(crc32(nameOfRecord(key, id)), position * 4);
  return bytes.toString("base64");
}

export const sizeOf = (line: Line) =>
  line.reduce((sum, text) => sum + text.length, 0);

function* split(lines: Line[], maxSize: number): Generator<Line[]> {
  let start = 0;
  let size = 0;
  for (const [position, line] of lines.entries()) {
    size += sizeOf(line);
    if (size < maxSize && position < lines.length - 1) continue;
    yield lines.slice(start, position + 1);
    start = position + 1;
    size = 0;
  }
}

/** Builds a file. Its index has a random id, so that two writers never pick the same name. */
export async function pack(contents: Contents, previous: FileRef | undefined) {
  const parts: Buffer[] = [];
  let at = 0;
  const add = async (lines: unknown[]): Promise<Member> => {
    const text = lines.map((line) => `${JSON.stringify(line)}\n`).join("");
    const bytes = await promisify(gzip)(text);
    const member = { at, size: bytes.length, hash: hash("sha256", bytes) };
    parts.push(bytes);
    at += bytes.length;
    return member;
  };

  const blocks: Block[] = [];
  const ends = { ...previous?.ends };
  for (const entries of contents.entries) {
    for (const lines of split(entries, BLOCK_SIZE.entries)) {
      const [stream, first] = lines[0] as Line;
      const [, last] = lines.at(-1) as Line;
      blocks.push({ ...(await add(lines)), stream, first, last });
      ends[stream] = last;
    }
  }
  for (const lines of split(contents.records, BLOCK_SIZE.records)) {
    blocks.push({ ...(await add(lines)), fingerprints: fingerprintsOf(lines) });
  }
  const index = await add([
    ["index", { format: FORMAT, id: randomUUID(), previous, blocks }],
  ]);
  const number = (previous?.number ?? 0) + 1;
  const name = `${String(number).padStart(6, "0")}-${index.hash.slice(0, 16)}.jsonl.gz`;
  const file: FileRef = { name, number, index, ends };
  return { file, bytes: Buffer.concat(parts) };
}

/** Reads the bytes of each member, and throws unless they match their hashes. */
export async function readMembers(
  folder: string,
  { name, index }: FileRef,
  members: Member[],
): Promise<Buffer[]> {
  const found: Buffer[] = [];
  let length: number;
  try {
    const file = await open(join(folder, name));
    try {
      length = (await file.stat()).size;
      for (const { at, size } of members)
        found.push((await file.read(Buffer.alloc(size), 0, size, at)).buffer);
    } finally {
      await file.close();
    }
  } catch (error) {
    const problem =
      (error as NodeJS.ErrnoException).code === "ENOENT"
        ? "is missing"
        : `cannot be read (${messageOf(error)})`;
    throw new UnreadableFile(folder, name, problem);
  }
  const isIntact =
    length === index.at + index.size &&
    found.every((bytes, i) => hash("sha256", bytes) === members[i]?.hash);
  if (isIntact) return found;
  throw new UnreadableFile(folder, name, "has been altered");
}

export async function linesOf<T = Line>(member: Buffer): Promise<T[]> {
  const text = (await promisify(gunzip)(member)).toString();
  return text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

export async function readIndex(
  folder: string,
  file: FileRef,
): Promise<FileIndex> {
  const [member] = await readMembers(folder, file, [file.index]);
  const [line] = await linesOf<["index", FileIndex]>(member as Buffer);
  if (line?.[1].format === FORMAT) return line[1];
  throw new Refusal(
    "conflict",
    `The archive file ${file.name} was written by a later release. Upgrade Decision Desk.`,
  );
}
