// `desk ledger verify` and `rebuild`. Both check the seal first, and then compare the views with the events.
import pMap from "p-map";
import { commit } from "../commit.ts";
import type { Ledger } from "../ledger.ts";
import type { Head } from "../seal/chain.ts";
import { checkSeal, requireIntactSeal } from "../seal/check.ts";
import type { KeyStore } from "../seal/key-store.ts";
import { compare, type Damage, keysOfWrongType } from "./compare.ts";
import type { Mismatch } from "./replayed-view.ts";

interface Difference {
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

interface ReplayOptions {
  /** Without one, the seal's hashes are checked and its signatures are not. */
  keyStore?: KeyStore;
  /** A head that the user kept elsewhere. */
  kept?: Head;
  /** How many characters of events to read before finished records are evicted from memory. */
  window?: number;
}

const MAX_LISTED = 1000;
const CONCURRENT_REPAIRS = 500;
const MAX_ROUNDS = 5;

function differenceOf({ key, id, found, expected }: Mismatch): Difference {
  if (found === "") return { key, id, problem: "missing" };
  return {
    key,
    id,
    problem: expected === "" ? "not in the ledger" : "different",
  };
}

async function compareViews(
  ledger: Ledger,
  window: number | undefined,
  repair?: (damage: Damage[]) => Promise<unknown>,
): Promise<Compared> {
  const differences: Difference[] = [];
  let unlisted = 0;
  const onDamage = (damage: Damage[]) => {
    for (const mismatch of damage.flatMap((one) => one.mismatches)) {
      if (differences.length === MAX_LISTED) unlisted++;
      else differences.push(differenceOf(mismatch));
    }
    return repair?.(damage);
  };
  const events = await compare(ledger, onDamage, window);
  return { events, differences, unlisted: unlisted || undefined };
}

async function countAfter(ledger: Ledger, { id }: Head): Promise<number> {
  let count = 0;
  for await (const page of ledger.pages({ from: `(${id}` }))
    count += page.length;
  return count;
}

/** If sealed events were altered, the views are not compared with them. */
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

/** Rewrites whatever differs, and replays again until nothing does. It throws if the seal is broken. */
export async function rebuild(
  ledger: Ledger,
  { keyStore, window }: ReplayOptions = {},
): Promise<Compared & { mended: number }> {
  await requireIntactSeal(ledger, keyStore);
  const wrong = await keysOfWrongType(ledger);
  for (const key of wrong) await ledger.redis.unlink(key);
  let mended = wrong.length;
  const repairOne = async ({ repair, mismatches }: Damage) => {
    const outcome = await commit(ledger.redis, repair);
    if (outcome !== "conflict") mended += mismatches.length;
  };
  const repairAll = (damage: Damage[]) =>
    pMap(damage, repairOne, { concurrency: CONCURRENT_REPAIRS });
  for (let round = 1; ; round++) {
    const isLast = round > MAX_ROUNDS;
    const repair = isLast ? undefined : repairAll;
    const found = await compareViews(ledger, window, repair);
    if (isLast || found.differences.length === 0) return { ...found, mended };
  }
}
