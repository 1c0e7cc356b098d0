import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Command } from "commander";
import {
  changesBetween,
  filesIn,
} from "../../adapters/agent/checkpoints/changes.ts";
import { saveWorkspace } from "../../adapters/agent/checkpoints/checkpoint.ts";
import {
  type Name,
  nameOf,
  shown,
} from "../../adapters/agent/checkpoints/files.ts";
import type { Store } from "../../adapters/agent/checkpoints/git.ts";
import { MAX_AGE_MS } from "../../adapters/agent/checkpoints/prune.ts";
import { restore } from "../../adapters/agent/checkpoints/restore.ts";
import {
  type Contents,
  checkpointsIn,
  storeOf,
} from "../../adapters/agent/checkpoints/store.ts";
import { shellLine } from "../../adapters/agent/shell-words.ts";
import { foldersUp } from "../../adapters/agent/workspace.ts";
import { isWithin, realPath } from "../../src/input/paths.ts";
import { messageOf, Refusal } from "../../src/refusal.ts";
import { shorten } from "../../src/text/shorten.ts";
import { formatDuration } from "../../src/time/duration.ts";
import {
  columns,
  type Lines,
  type Output,
  print,
  printWarning,
} from "../terminal/print.ts";

const ROWS_SHOWN = 20;
const COMMAND_WIDTH = 60;

interface Row {
  id: string;
  at: string;
  command: string;
  /** Paths from the root. Missing if the workspace cannot be read now. */
  changes?: Record<string, string[]>;
}

interface Listing {
  root: string;
  checkpoints: Row[];
  /** How many are left out. */
  more: number;
  warning?: string;
}

/** The nearest folder that has a store or is a checkout. A workspace need not be a repository. */
function currentStore(): Store {
  const stores = foldersUp(process.cwd()).map(storeOf);
  const isWorkspace = ({ folder, root }: Store) =>
    existsSync(folder) || existsSync(join(root, ".git"));
  return stores.find(isWorkspace) ?? storeOf(process.cwd());
}

const unexpiredIn = (store: Store) =>
  checkpointsIn(store).filter(({ at }) => at > Date.now() - MAX_AGE_MS);

const shownLists = <Key extends string>(lists: Record<Key, Name[]>) =>
  Object.fromEntries(
    Object.entries<Name[]>(lists).map(([key, names]) => [
      key,
      names.map(shown),
    ]),
  ) as Record<Key, string[]>;

async function listing(store: Store, isAll: boolean): Promise<Listing> {
  const all = unexpiredIn(store);
  const checkpoints: Row[] = [];
  let next: Contents | undefined;
  let warning: string | undefined;
  try {
    if (all.length > 0) next = await saveWorkspace(store.root);
  } catch (error) {
    warning = messageOf(error);
  }
  let after = next && filesIn(store, next);
  for (const checkpoint of all) {
    if (!isAll && checkpoints.length === ROWS_SHOWN) break;
    const { id, at, command, tree, modes } = checkpoint;
    const isSame = tree === next?.tree && modes === next.modes;
    if (isSame && !isAll) continue;
    const before = (isSame && after) || filesIn(store, checkpoint);
    const changes = after && shownLists(changesBetween(before, after));
    checkpoints.push({ id, at: new Date(at).toISOString(), command, changes });
    [next, after] = [checkpoint, before];
  }
  const more = all.length - checkpoints.length;
  return { root: store.root, checkpoints, more, warning };
}

function filesPhrase(names: string[]): string {
  return names.length > 2 ? `${names.length} files` : names.join(" and ");
}

function changesPhrase({ changes }: Row): string {
  if (!changes) return "changes unknown";
  const parts = Object.entries(changes)
    .filter(([, names]) => names.length > 0)
    .map(([verb, names]) => `${verb} ${filesPhrase(names)}`);
  return parts.join(", ") || "changed nothing";
}

function listingLines({ root, checkpoints, more }: Listing): Lines {
  if (checkpoints.length + more === 0)
    return `There are no checkpoints of ${root}. The hook takes one before an agent's command there.`;
  const rows = checkpoints.map((row) => [
    row.id,
    `${formatDuration(Date.now() - Date.parse(row.at))} ago`,
    shorten(row.command, COMMAND_WIDTH),
    changesPhrase(row),
  ]);
  const footer = `${more} more that changed nothing or are older (--all shows them)`;
  return [columns(rows), more > 0 && footer];
}

/** The last part may be a symlink that is itself to be restored, so only the folder is resolved. */
function nameIn({ root }: Store, path: string): Name {
  const full = resolve(path);
  const real = join(realPath(dirname(full)), basename(full));
  const inside = [full, real].find((one) => isWithin(one, root));
  if (path && inside) return nameOf(relative(root, inside));
  const message = `"${path}" is not in the workspace, ${root}. Name a file or folder in it.`;
  throw new Refusal("invalid", message);
}

function restoreFiles(id: string, paths: string[], options: Output): void {
  const store = currentStore();
  const checkpoint = unexpiredIn(store).find((one) => one.id === id);
  if (!checkpoint) {
    const message = `There is no checkpoint ${id} of ${store.root}. \`desk checkpoints\` lists them.`;
    throw new Refusal("not_found", message);
  }
  const names =
    paths.length > 0 ? paths.map((one) => nameIn(store, one)) : [""];
  const command = shellLine(["desk", "restore", id, ...paths]);
  const { undo, restored, removed, kept, skipped } = restore(
    store,
    checkpoint,
    names,
    command,
  );
  const result = {
    id,
    undo,
    ...shownLists({ restored, removed, kept, skipped }),
  };
  print(options, result, (lists) => [
    !undo && skipped.length === 0 && "Nothing needed to be put back.",
    restored.length > 0 && `Restored ${filesPhrase(lists.restored)}.`,
    removed.length > 0 && `Removed ${filesPhrase(lists.removed)}.`,
    kept.length > 0 &&
      `Kept ${filesPhrase(lists.kept)}, which the checkpoint does not have.`,
    lists.skipped.map(
      (name) =>
        `Did not restore ${name}: what is in its place cannot be saved. Move that away and try again.`,
    ),
    undo && `To undo this: desk restore ${undo}`,
  ]);
  if (skipped.length > 0) process.exitCode = 1;
}

export function addCheckpointCommands(program: Command): void {
  program
    .command("checkpoints")
    .description("list this project's checkpoints, and what changed after each")
    .option(
      "--all",
      "also show older ones, and those after which nothing changed",
    )
    .action(async (options: Output & { all?: boolean }) => {
      const result = await listing(currentStore(), options.all === true);
      print(options, result, listingLines);
      printWarning(options, result.warning);
    });
  program
    .command("restore")
    .description("put files back as they were at a checkpoint")
    .argument("<id>", "the checkpoint, from `desk checkpoints`")
    .argument("[paths...]", "only these files or folders")
    .action(restoreFiles);
}
