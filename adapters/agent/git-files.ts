// Reads a repository from git's own files, because starting git would double the hook's run time.
// A sandboxed command can write the files that point from a checkout to its git folder and back, so
// whatever opens a folder to the agent counts a pointer only if its other end agrees.
import { entryAt, isWithin, realPath } from "../../src/input/paths.ts";
import { entriesIn, textOfFile } from "./sandbox/paths.ts";

const { basename, dirname, join, resolve } =
  process.getBuiltinModule("node:path");

export const lineIn = (file: string) => textOfFile(file).trim();

/** Where git would look, unchecked: the folder with the checkout's HEAD, and the one that its worktrees share. */
export function gitFoldersOf(checkout: string) {
  // In a linked worktree or a submodule `.git` is a file that names the real folder.
  const named = /^gitdir: (.+)$/.exec(lineIn(join(checkout, ".git")))?.[1];
  const own = resolve(checkout, named ?? ".git");
  return { own, shared: resolve(own, lineIn(join(own, "commondir"))) };
}

/** Each setting's values, by names such as `remote.origin.url`. */
export type GitSettings = Map<string, string[]>;

const SECTION = /^\s*\[\s*([\w.-]+)(?:\s+"((?:[^"\\]|\\.)*)")?\s*\]/;
const SETTING =
  /^\s*([a-z][\w-]*)\s*(?:=((?:"(?:[^"\\]|\\.)*"|\\.|[^"#;])*))?/i;
const unquoted = (text: string) => text.replace(/\\(.)|"/g, "$1");

/** Later files add to earlier ones. Included files are not followed. */
export function settingsIn(...files: string[]): GitSettings {
  const settings: GitSettings = new Map();
  const text = files.map(textOfFile).join("\n");
  let section = "";
  for (const line of text.replace(/\\\r?\n/g, "").split("\n")) {
    const [header = "", name, subsection] = SECTION.exec(line) ?? [];
    if (name) section = name.toLowerCase();
    if (subsection !== undefined) section += `.${unquoted(subsection)}`;
    const [, key, value = "true"] =
      SETTING.exec(line.slice(header.length)) ?? [];
    if (!key) continue;
    const whole = `${section}.${key.toLowerCase()}`;
    settings.set(whole, [
      ...(settings.get(whole) ?? []),
      unquoted(value.trim()),
    ]);
  }
  return settings;
}

export function settingIn(gitFolder: string, name: string) {
  return settingsIn(join(gitFolder, "config")).get(name)?.at(-1);
}

/** The linked worktree or submodule that a git folder names, if it names the folder in return. */
function checkoutOf(own: string): string | undefined {
  const pointer = lineIn(join(own, "gitdir"));
  const path = pointer ? dirname(pointer) : settingIn(own, "core.worktree");
  const checkout = path && realPath(resolve(own, path));
  const isAgreed = checkout && realPath(gitFoldersOf(checkout).own) === own;
  return isAgreed ? checkout : undefined;
}

/** The git folder that all worktrees share. `root` is a real path. */
export function sharedFolderOf(root: string): string | undefined {
  if (entryAt(join(root, ".git"))?.isDirectory()) return join(root, ".git");
  const own = realPath(gitFoldersOf(root).own);
  if (checkoutOf(own) !== root) return undefined;
  if (basename(dirname(own)) !== "worktrees") return own;
  const shared = resolve(own, "../..");
  return entryAt(join(shared, "HEAD")) ? shared : undefined;
}

/**
 * Whether a folder may count as the workspace without having been chosen as one. Sandboxed commands
 * can write in tools' folders such as `~/.cache`, and so could make one of those look like a worktree.
 */
export function mayJoinWorkspace(folder: string, home: string): boolean {
  const isToolFolder = dirname(folder) === home && basename(folder)[0] === ".";
  return !isWithin(home, folder) && !isToolFolder;
}

/** The results are real paths. A bare repository has no `main` checkout. */
export function checkoutsOf(shared: string) {
  const home = realPath(process.getBuiltinModule("node:os").homedir());
  const folder = join(shared, "worktrees");
  const linked = entriesIn(folder).flatMap(({ name }) => {
    const own = join(folder, name);
    const top = checkoutOf(own);
    return top && mayJoinWorkspace(top, home) ? [{ own, top }] : [];
  });
  const above = dirname(shared);
  const hasMain = basename(shared) === ".git" && mayJoinWorkspace(above, home);
  const main = hasMain ? above : undefined;
  const all = [...(main ? [main] : []), ...linked.map(({ top }) => top)];
  return { main, linked, all };
}
