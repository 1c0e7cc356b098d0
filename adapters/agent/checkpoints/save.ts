// Saves a workspace's files, at the cost of only what changed since the last save.
import { Refusal } from "../../../src/refusal.ts";
import { SECOND } from "../../../src/time/duration.ts";
import { randomId, writeWhole } from "../whole-file.ts";
import { attempt, fileAt, type Name, savable, stampOf } from "./files.ts";
import {
  git,
  gitEach,
  gitList,
  makeGitFolder,
  type Store,
  startGitList,
} from "./git.ts";
import {
  MAX_NEW_FILES,
  makeRoom,
  recentFailure,
  rememberFailure,
  tooMuch,
} from "./limits.ts";
import { isUsualMode, readModes, writeModes } from "./modes.ts";
import { prune, pruneDaily, sweepWork } from "./prune.ts";
import { LIST_IGNORED, type Repository, readRepository } from "./repository.ts";
import { type Contents, checkRoot, readJson, withScratch } from "./store.ts";

const fs = process.getBuiltinModule("node:fs");
const { join } = process.getBuiltinModule("node:path");

/** A file's times come from a clock that lags the real one by a few milliseconds. */
const CLOCK_LAG_MS = 50;
const ATTEMPTS = 3;

interface State extends Contents {
  index: string;
  repository: Repository;
  /** Git compares times in whole seconds, so it could miss another edit of these files. */
  recent: Name[];
  /** Tracked files that git would not report, since they are ignored and were not saved. */
  unsaved: Name[];
  /** At least the size of the store's objects. */
  bytes: number;
}

export interface Snapshot extends State {
  store: Store;
  at: number;
}

const stateFile = ({ folder }: Store) => join(folder, "state.json");

// One `ls-files --modified --others` is no quicker. It misses `chmod`, and reads a touched file on every call.
const LIST_CHANGED = ["diff-files", "--name-only"];
const LIST_ADDED = ["ls-files", "--others", "--exclude-standard"];

/** The last save, if nothing has changed since. Git looks for changes while the caller does other work. */
export async function lastIfCurrent(
  store: Store,
): Promise<Snapshot | undefined> {
  checkRoot(store);
  const state = readJson<State>(stateFile(store));
  if (!state || recentFailure(store)) return undefined;
  const { index, repository, recent, unsaved } = state;
  const { excludes, sources, stamp } = repository;
  if (recent.length > 0 || stamp !== stampOf(sources)) return undefined;
  const at = Date.now();
  const [changed, added] = await Promise.all([
    startGitList(store, LIST_CHANGED, { index }),
    startGitList(store, LIST_ADDED, { index, excludes }),
  ]);
  const isCurrent =
    changed?.length === 0 &&
    added?.concat(unsaved).every((name) => !savable(store.root, name)) &&
    // Git takes a missing index for an empty one.
    fs.existsSync(index);
  if (!isCurrent) return undefined;
  pruneDaily(store);
  return { ...state, store, at };
}

/** Which files to take out of the index, and which to put in anew. `forced` files stay though they are ignored. */
function plan(
  store: Store,
  index: string,
  forced: Name[],
  recent: Name[],
  excludes: string,
) {
  const changed = gitList(store, LIST_CHANGED, { index });
  const added = gitList(store, LIST_ADDED, { index, excludes });
  if (added.length > MAX_NEW_FILES) {
    const limit = `${MAX_NEW_FILES.toLocaleString("en")} new files`;
    const counts = added.map((name): [Name, number] => [name, 1]);
    throw tooMuch(limit, counts);
  }
  const listed = gitList(store, [...LIST_IGNORED, "--cached"], {
    index,
    excludes,
  });
  const [ignored, kept] = [new Set(listed), new Set(forced)];
  const isWanted = (name: Name) => kept.has(name) || !ignored.has(name);
  const stale = [
    ...changed,
    ...recent,
    ...listed.filter((name) => !isWanted(name)),
  ];
  const missing = forced.filter((name) => !ignored.has(name));
  const wanted = new Set([...stale, ...added, ...missing].filter(isWanted));
  const sizes = [...wanted].flatMap((name): [Name, number][] => {
    const stats = savable(store.root, name);
    return stats ? [[name, stats.size]] : [];
  });
  return { stale: [...stale, ...missing], sizes };
}

function update(
  store: Store,
  scratch: string,
  last: State | undefined,
  also: Name[],
): State {
  const second = Math.floor((Date.now() - CLOCK_LAG_MS) / SECOND) * SECOND;
  const draft = join(scratch, "draft");
  if (last) fs.copyFileSync(last.index, draft);
  const repository = readRepository(store, scratch);
  const forced = [...(repository.trackedIgnored ?? []), ...also];
  const { stale, sizes } = plan(
    store,
    draft,
    forced,
    last?.recent ?? [],
    repository.excludes,
  );
  const bytes = makeRoom(store, last?.bytes ?? prune(store), sizes);
  const names = sizes.map(([name]) => name);
  // Without its old entry, git reads a file whatever its times say.
  gitEach(store, ["update-index", "--force-remove"], stale, draft);
  const add = ["update-index", "--add", "--remove", "--replace"];
  gitEach(store, add, names, draft);
  const tree = git(store, ["write-tree"], { index: draft }).trim();

  const modeOf = readModes(store, last);
  for (const name of stale) modeOf.delete(name);
  const recent = names.filter((name) => {
    const stats = attempt(() => fs.lstatSync(fileAt(store.root, name)));
    if (stats?.isFile() && !isUsualMode(stats.mode & 0o777))
      modeOf.set(name, stats.mode & 0o777);
    return !stats || stats.ctimeMs >= second;
  });
  const modes = writeModes(store, modeOf);
  const index = join(store.folder, "work", [tree, modes, randomId()].join("."));
  fs.renameSync(draft, index);
  const unsaved = forced.filter((name) => !savable(store.root, name));
  return { tree, modes, index, repository, recent, unsaved, bytes };
}

function saveFrom(store: Store, last: State | undefined, also: Name[]): State {
  if (!last) makeGitFolder(store.folder);
  const state = withScratch(store, (scratch) =>
    update(store, scratch, last, also),
  );
  // Later saves must not build on ignored files that only this one was asked for.
  if (also.length > 0) return state;
  // Other hooks may be using the last index, so its time of grace starts now.
  if (last) attempt(() => fs.utimesSync(last.index, new Date(), new Date()));
  writeWhole(stateFile(store), JSON.stringify(state));
  sweepWork(store, state.index);
  return state;
}

/** `also` names files to save even if they are ignored. */
export function save(store: Store, also: Name[] = []): Snapshot {
  checkRoot(store);
  const failure = recentFailure(store);
  if (failure) throw new Refusal("too_large", failure);
  for (let tries = 1; ; tries++) {
    // Git gives up on a file that changes under it. The last try also gets past a damaged index.
    const isLastTry = tries === ATTEMPTS;
    const last = isLastTry ? undefined : readJson<State>(stateFile(store));
    try {
      const state = saveFrom(store, last, also);
      pruneDaily(store);
      return { ...state, store, at: Date.now() };
    } catch (error) {
      const isTooLarge = error instanceof Refusal && error.code === "too_large";
      if (isTooLarge) rememberFailure(store, error);
      if (isTooLarge || isLastTry) throw error;
    }
  }
}
