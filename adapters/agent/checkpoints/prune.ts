// Keeps the stores within their age and size.
import { DAY, MINUTE } from "../../../src/time/duration.ts";
import { randomId } from "../whole-file.ts";
import { attempt, MEGABYTE } from "./files.ts";
import { git, type Store } from "./git.ts";
import { checkpointsIn, namesAt, remove, storesFolder } from "./store.ts";

const fs = process.getBuiltinModule("node:fs");
const { join } = process.getBuiltinModule("node:path");

export const MAX_AGE_MS = 7 * DAY;
export const MAX_STORE_BYTES = 2048 * MEGABYTE;

/** Another hook may still be using anything newer than this. */
const GRACE_MS = 2 * MINUTE;

const isOlder = (path: string, ageMs: number) =>
  attempt(() => fs.statSync(path).mtimeMs < Date.now() - ageMs);

/** Deletes old indexes, and what killed hooks left behind. */
export function sweepWork({ folder }: Store, inUse?: string): void {
  for (const name of namesAt(join(folder, "work"))) {
    const path = join(folder, "work", name);
    if (path !== inUse && isOlder(path, GRACE_MS)) attempt(() => remove(path));
  }
}

/** Deletes the objects that no checkpoint and no index needs, and returns the size of the rest. */
function collectGarbage(store: Store): number {
  const ids = new Set([
    // An index is named after its objects.
    ...namesAt(join(store.folder, "work")).flatMap((name) => name.split(".")),
    ...checkpointsIn(store).flatMap(({ tree, modes }) => [tree, modes ?? ""]),
  ]);
  const isStored = (id: string) =>
    id.length === 40 &&
    fs.existsSync(join(store.folder, "objects", id.slice(0, 2), id.slice(2)));
  const expire = new Date(Date.now() - GRACE_MS).toISOString();
  git(store, ["prune", `--expire=${expire}`, ...[...ids].filter(isStored)]);
  const kilobytes = /(\d+) kilobytes/.exec(git(store, ["count-objects"]))?.[1];
  return Number(kilobytes) * 1024;
}

/** Drops expired checkpoints, and then the oldest until the store fits. Returns its size. */
export function prune(store: Store, maxBytes = MAX_STORE_BYTES): number {
  const olderThan = (ageMs: number) =>
    checkpointsIn(store).filter(({ at }) => at < Date.now() - ageMs);
  let dropped = olderThan(MAX_AGE_MS);
  for (;;) {
    for (const { id } of dropped) remove(join(store.folder, "log", id));
    const bytes = collectGarbage(store);
    const rest = olderThan(GRACE_MS);
    if (bytes <= maxBytes || rest.length === 0) return bytes;
    dropped = rest.slice(Math.floor(rest.length * 0.75));
  }
}

/** A deleted workspace keeps its store until the checkpoints expire, since they can bring it back. */
function removeIdleStores(own: Store): void {
  for (const name of namesAt(storesFolder())) {
    const folder = join(storesFolder(), name);
    if (folder === own.folder || !isOlder(folder, MAX_AGE_MS + DAY)) continue;
    // A hook that wakes meanwhile must find the whole store or none of it.
    const trash = join(storesFolder(), `trash-${randomId()}`);
    attempt(() => {
      fs.renameSync(folder, trash);
      remove(trash);
    });
  }
}

export function pruneDaily(store: Store): void {
  const marker = join(store.folder, "pruned");
  if (isOlder(marker, DAY) === false) return;
  // Making the file anew also dates its folder, which shows that the store is in use.
  remove(marker);
  fs.writeFileSync(marker, "");
  attempt(() => prune(store));
  removeIdleStores(store);
}
