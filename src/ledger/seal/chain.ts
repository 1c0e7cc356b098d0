// The hash chain. It needs no key, and does not depend on how the events are grouped into seals, so
// every process computes the same chain for the same history.
import { hash } from "node:crypto";
import { Refusal } from "../../refusal.ts";
import { NO_ENTRY } from "../entry-ids.ts";
import type { RawEntry } from "../events.ts";

/** The end of the chain, up to and including one event. */
export interface Head {
  /** How many events the chain covers. */
  count: number;
  /** The id of its last event. */
  id: string;
  /** A hash that covers all those events, in their order. */
  link: string;
}

/** What a seal stores about each event, so that a check can name the very event that was altered. */
export interface EventDigest {
  id: string;
  digest: string;
}

/** Lengths in base64 characters: 96 bits for a digest, and 144 for a link. */
export const DIGEST_LENGTH = 16;
const LINK_LENGTH = 24;

export const START: Head = { count: 0, id: NO_ENTRY, link: "" };

const hashOf = (text: string, length: number) =>
  hash("sha256", text, "base64url").slice(0, length);

export function digestOf([id, fields]: RawEntry): EventDigest {
  let text = "";
  for (const field of fields) text += `${field.length}:${field}`;
  return { id, digest: hashOf(text, DIGEST_LENGTH) };
}

export function extend(
  { count, link }: Head,
  { id, digest }: EventDigest,
): Head {
  const next = hashOf(`${link} ${id} ${digest}`, LINK_LENGTH);
  return { count: count + 1, id, link: next };
}

/** The head after each of the events. */
export function headsAfter(start: Head, digests: EventDigest[]): Head[] {
  let head = start;
  return digests.map((digest) => {
    head = extend(head, digest);
    return head;
  });
}

export const formatHead = ({ count, id, link }: Head) =>
  `${count}:${id}:${link}`;

const HEAD = new RegExp(`^(\\d+):(\\d+-\\d+):([\\w-]{${LINK_LENGTH}})$`);

export function headIn(text: string): Head | undefined {
  const [, count, id, link] = HEAD.exec(text.trim()) ?? [];
  return id && link ? { count: Number(count), id, link } : undefined;
}

/** Parses the value of `--head`. */
export function parseHead(text: string): Head {
  const head = headIn(text);
  if (head) return head;
  throw new Refusal(
    "invalid",
    "--head is not a head. Give the whole line that `desk ledger head` printed, which has the form COUNT:EVENT:HASH.",
  );
}
