// Refuses a save that would take too long or too much room.
import { Refusal } from "../../../src/refusal.ts";
import { MINUTE } from "../../../src/time/duration.ts";
import { writeWhole } from "../whole-file.ts";
import { MEGABYTE, type Name, shown, stampOf } from "./files.ts";
import type { Store } from "./git.ts";
import { MAX_STORE_BYTES, prune } from "./prune.ts";
import { readJson } from "./store.ts";

const { join } = process.getBuiltinModule("node:path");

export const MAX_NEW_FILES = 100_000;
const MAX_NEW_BYTES = 500 * MEGABYTE;
const BLOCK_BYTES = 4096;
const RETRY_MS = 5 * MINUTE;

interface Failure {
  message: string;
  at: number;
  /** A change to one of these files may be the fix, so it ends the wait. */
  watched: string[];
  stamp: string;
}

const failureFile = ({ folder }: Store) => join(folder, "failure.json");

/** Remembers the refusal, so that the next calls do not pay to find it again. */
export function rememberFailure(store: Store, error: Refusal): void {
  const largest = typeof error.cause === "string" ? [error.cause] : [];
  const watched = [".gitignore", ".git/info/exclude", ...largest].map((name) =>
    join(store.root, name),
  );
  const { message } = error;
  const failure = { message, at: Date.now(), watched, stamp: stampOf(watched) };
  writeWhole(failureFile(store), JSON.stringify(failure));
}

export function recentFailure(store: Store): string | undefined {
  const failure = readJson<Failure>(failureFile(store));
  if (!failure || failure.at < Date.now() - RETRY_MS) return undefined;
  return failure.stamp === stampOf(failure.watched)
    ? failure.message
    : undefined;
}

/** Names the top folder that has the most weight. */
export function tooMuch(limit: string, weights: [Name, number][]): Refusal {
  const totals = new Map<Name, number>();
  for (const [name, weight] of weights) {
    const [top = ""] = name.split("/");
    totals.set(top, (totals.get(top) ?? 0) + weight);
  }
  const [[top = ""] = []] = [...totals].sort((one, other) => other[1] - one[1]);
  const message = `No checkpoint was taken, because there are more than ${limit} to save. The largest part is ${shown(top)}. Add it to .gitignore, or move it.`;
  return new Refusal("too_large", message, { cause: shown(top) });
}

/** Prunes the store if the files might not fit, and returns at least its size once they are in it. */
export function makeRoom(store: Store, bytes: number, sizes: [Name, number][]) {
  const total = sizes.reduce((sum, [, size]) => sum + size, 0);
  if (total > MAX_NEW_BYTES)
    throw tooMuch(`${MAX_NEW_BYTES / MEGABYTE} MB of new files`, sizes);
  const needed = total + sizes.length * BLOCK_BYTES;
  if (bytes + needed <= MAX_STORE_BYTES) return bytes + needed;
  // The spare room keeps the next saves from pruning again.
  const after = prune(store, MAX_STORE_BYTES * 0.9 - needed) + needed;
  if (after <= MAX_STORE_BYTES) return after;
  throw tooMuch(`${MAX_STORE_BYTES / MEGABYTE} MB of files in all`, sizes);
}
