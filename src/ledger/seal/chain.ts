// The hash chain. It needs no key and does not depend on how events fall into seals, so every
// process finds the same link for the same history.
import { hash } from "node:crypto";
import { Refusal } from "../../refusal.ts";
import { NO_ENTRY } from "../entry-ids.ts";
import type { RawEntry } from "../events.ts";

/** The chain as far as one event. */
export interface Head {
  /** How many events that is. */
  count: number;
  id: string;
  link: string;
}

/** What a seal keeps of one event, which is enough to name it when it differs. */
export interface Mark {
  id: string;
  digest: string;
}

/** In base64: 96 bits for an event, 144 for a link. */
export const DIGEST_LENGTH = 16;
const LINK_LENGTH = 24;

export const START: Head = { count: 0, id: NO_ENTRY, link: "" };

const hashOf = (text: string, length: number) =>
  hash("sha256", text, "base64url").slice(0, length);

export function markOf([id, fields]: RawEntry): Mark {
  let text = "";
  for (const field of fields) text += `${field.length}:${field}`;
  return { id, digest: hashOf(text, DIGEST_LENGTH) };
}

export function extend({ count, link }: Head, { id, digest }: Mark): Head {
  const next = hashOf(`${link} ${id} ${digest}`, LINK_LENGTH);
  return { count: count + 1, id, link: next };
}

export const formatHead = ({ count, id, link }: Head) =>
  `${count}:${id}:${link}`;

const HEAD = new RegExp(`^(\\d+):(\\d+-\\d+):([\\w-]{${LINK_LENGTH}})$`);

export function headIn(text: string): Head | undefined {
  const [, count, id, link] = HEAD.exec(text.trim()) ?? [];
  return id && link ? { count: Number(count), id, link } : undefined;
}

export function parseHead(text: string): Head {
  const head = headIn(text);
  if (head) return head;
  throw new Refusal(
    "invalid",
    "--head is not a head. Give the whole line that `desk ledger head` printed, which has the form COUNT:EVENT:HASH.",
  );
}
