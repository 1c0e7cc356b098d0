// `verify` and `rebuild`: the seal first, and then the views.
import { commit } from "../commit.ts";
import type { Ledger } from "../ledger.ts";
import { orUnavailable } from "../redis/connection.ts";
import type { Head } from "../seal/chain.ts";
import { checkSeal, requireIntactSeal } from "../seal/check.ts";
import type { KeyStore } from "../seal/key-store.ts";
import { compare, type Damage, keysOfWrongType } from "./compare.ts";
import type { Mismatch } from "./replayed-view.ts";

export interface Difference {
  key: string;
  id: string;
  problem: "missing" | "different" | "not in the ledger" | "of the wrong type";
}

export interface Compared {
  events: number;
  differences: Difference[];
  /** How many more differences there are than are listed. */
  unlisted?: number;
}

export interface ReplayOptions {
  /** Without one, the seal's hashes are checked and its signatures are not. */
  keyStore?: KeyStore;
  /** A head that was kept elsewhere. */
  kept?: Head;
  /** How many characters of events to read before finished records are forgotten. */
  window?: number;
}

const MOST_LISTED = 1000;
const MENDS_AT_ONCE = 500;
const MOST_ROUNDS = 5;

function differenceOf({ key, id, found, right }: Mismatch): Difference {
  if (found === "") return { key, id, problem: "missing" };
  return { key, id, problem: right === "" ? "not in the ledger" : "different" };
}

async function compareViews(
  ledger: Ledger,
  window: number | undefined,
  mend?: (damage: Damage[]) => Promise<void>,
): Promise<Compared> {
  const differences: Difference[] = [];
  let unlisted = 0;
  const note = (damage: Damage[]) => {
    for (const mismatch of damage.flatMap((one) => one.mismatches)) {
      if (differences.length === MOST_LISTED) unlisted++;
      else differences.push(differenceOf(mismatch));
    }
    return mend?.(damage);
  };
  const events = await compare(ledger, note, window);
  return { events, differences, unlisted: unlisted || undefined };
}

async function countAfter(ledger: Ledger, { id }: Head): Promise<number> {
  let count = 0;
  for await (const page of ledger.pages({ from: `(${id}` }))
    count += page.length;
  return count;
}

/** The views are not compared with a ledger whose sealed events differ. */
export async function verify(
  ledger: Ledger,
  { keyStore, kept, window }: ReplayOptions = {},
) {
  const seal = await checkSeal(ledger, keyStore, { kept });
  const problem = "of the wrong type";
  const wrong = await keysOfWrongType(ledger);
  const isCompared =
    wrong.length === 0 && (!seal.fault || seal.fault.problem === "key");
  const compared: Compared = isCompared
    ? await compareViews(ledger, window)
    : {
        events: seal.sealed.count + (await countAfter(ledger, seal.sealed)),
        differences: wrong.map((key) => ({ key, id: "", problem })),
      };
  return { ...compared, seal };
}

/** Rewrites whatever differs, and reads the ledger again until nothing does. It refuses a broken seal. */
export async function rebuild(
  ledger: Ledger,
  { keyStore, window }: ReplayOptions = {},
): Promise<Compared & { mended: number }> {
  await requireIntactSeal(ledger, keyStore);
  const wrong = await keysOfWrongType(ledger);
  for (const key of wrong) await ledger.redis.unlink(key);
  let mended = wrong.length;
  const mend = async (damage: Damage[]) => {
    for (let start = 0; start < damage.length; start += MENDS_AT_ONCE) {
      const mends = damage
        .slice(start, start + MENDS_AT_ONCE)
        .map(async ({ steps, mismatches }) => {
          const outcome = await orUnavailable(commit(ledger.redis, steps));
          if (outcome !== "conflict") mended += mismatches.length;
        });
      await Promise.all(mends);
    }
  };
  for (let round = 1; ; round++) {
    const isLast = round > MOST_ROUNDS;
    const found = await compareViews(ledger, window, isLast ? undefined : mend);
    if (isLast || found.differences.length === 0) return { ...found, mended };
  }
}
