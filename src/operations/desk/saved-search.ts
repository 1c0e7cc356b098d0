// The words of a search in chat are kept for a while, so that its pages can be turned.

import { randomBytes } from "node:crypto";
import { ExpiringStore, PLAIN_TEXT } from "../../ledger/expiring.ts";
import { Refusal } from "../../refusal.ts";
import { HOUR } from "../../time/duration.ts";
import type { Context } from "../context.ts";

const searches = new ExpiringStore("search", 2 * HOUR, PLAIN_TEXT);

export async function saveSearch({ ledger }: Context, words: string) {
  const id = randomBytes(8).toString("hex");
  await searches.set(ledger.redis, id, words);
  return id;
}

export async function readSearch({ ledger }: Context, id: string) {
  const words = await searches.get(ledger.redis, id);
  if (words) return words;
  throw new Refusal(
    "not_found",
    "That search is over two hours old. Type it again.",
  );
}
