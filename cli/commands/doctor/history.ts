import type { Redis } from "ioredis";
import { type Check, failed } from "../../../src/config/check.ts";
import { iso } from "../../../src/holds/answer.ts";
import { Ledger } from "../../../src/ledger/ledger.ts";
import { ALL_PAUSES, pauses } from "../../../src/ledger/views/views.ts";

/** Nothing unless a loss of history waits to be settled. */
export async function checkHistory(redis: Redis): Promise<Check[]> {
  const rewind = (await new Ledger(redis).get(pauses, ALL_PAUSES))?.rewind;
  if (!rewind || rewind.isSettled) return [];
  return [
    failed(
      "History",
      `It was found to have gone back at ${iso(rewind.at)}, so calls that the policy allows need approval too.`,
      "Go through `desk token list`, pause again if a pause was in force, and run `desk ledger settle`.",
    ),
  ];
}
