// What git makes of an agent's settings file, which may be reached through a link.

import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { workspaceAt } from "../../../adapters/agent/workspace.ts";
import { realPath } from "../../../src/input/paths.ts";

export function git(cwd: string, ...args: string[]) {
  const { status, stdout } = spawnSync("git", args, { cwd, encoding: "utf8" });
  return { status, output: status === 0 ? stdout.replace(/\n$/, "") : "" };
}

/** Runs git on the file's real path, in whichever checkout contains that. */
function gitOnFile(file: string, ...args: string[]) {
  let path = basename(realPath(file));
  let folder = dirname(realPath(file));
  for (; !existsSync(folder); folder = dirname(folder))
    path = join(basename(folder), path);
  return git(folder, ...args, "--", path);
}

/** If git refuses to read the checkout, the file is assumed to be tracked. */
export function isTracked(file: string): boolean {
  const args = ["--literal-pathspecs", "ls-files", "--error-unmatch"];
  const { status } = gitOnFile(file, ...args);
  if (status === 0 || status === 1) return status === 0;
  return existsSync(join(workspaceAt(dirname(realPath(file))).root, ".git"));
}

/** `git check-ignore` exits 1 for a file that is not ignored, and 128 outside a checkout. */
export function wouldBeCommitted(file: string): boolean {
  return gitOnFile(file, "check-ignore", "--quiet").status === 1;
}

/** Adds the file to this clone's `info/exclude`, since it has this machine's paths. Returns notes for the user. */
export function excludeFromGit(file: string): string[] {
  if (isTracked(file)) {
    return [
      `Git tracks ${file}, which is now for this machine only. Do not commit the change, or install with --user instead.`,
    ];
  }
  if (!wouldBeCommitted(file)) return [];
  const real = realpathSync(file);
  const folder = dirname(real);
  const locate = (...args: string[]) =>
    git(folder, "rev-parse", ...args).output;
  const exclude = resolve(folder, locate("--git-path", "info/exclude"));
  const path = locate("--show-prefix") + basename(real);
  mkdirSync(dirname(exclude), { recursive: true });
  appendFileSync(exclude, `\n/${path.replace(/[\\*?[]/g, "\\$&")}\n`);
  return [];
}
