// A terminal shows an item in one command and answers it in another, with nothing to tie the two together.
// So the desk remembers which version of an item each person last read there.

import { keepFor } from "../../ledger/expiring.ts";
import { orUnavailable } from "../../ledger/redis/connection.ts";
import { DAY } from "../../time/duration.ts";
import type { Context } from "../context.ts";

const REMEMBERED_FOR = 7 * DAY;

const keyOf = (person: string, item: string) => `desk:read:${person}:${item}`;

export async function noteRead(
  { ledger }: Context,
  person: string,
  item: string,
  version: string,
): Promise<void> {
  const key = keyOf(person, item);
  // The desk must stay readable while Redis takes no writes.
  await keepFor(ledger.redis, key, version, REMEMBERED_FOR).catch(() => {});
}

export async function lastRead(
  { ledger }: Context,
  person: string,
  item: string,
): Promise<string | undefined> {
  return (
    (await orUnavailable(ledger.redis.get(keyOf(person, item)))) ?? undefined
  );
}
