// In a terminal, one command shows an item and another answers it, with nothing to tie the two
// together. So the desk remembers which version of an item each person last read.

import { ExpiringStore, PLAIN_TEXT } from "../../ledger/expiring.ts";
import { DAY } from "../../time/duration.ts";
import type { Context } from "../context.ts";

const versions = new ExpiringStore("read", 7 * DAY, PLAIN_TEXT);

export async function noteRead(
  { ledger }: Context,
  person: string,
  item: string,
  version: string,
): Promise<void> {
  // A failure is ignored, because the desk must stay readable while Redis takes no writes.
  await versions
    .set(ledger.redis, `${person}:${item}`, version)
    .catch(() => {});
}

export function lastRead({ ledger }: Context, person: string, item: string) {
  return versions.get(ledger.redis, `${person}:${item}`);
}
