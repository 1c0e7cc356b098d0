import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { workspaceAt } from "../../../adapters/agent/workspace.ts";
import { realPath } from "./settings-file.ts";

export function git(cwd: string, ...args: string[]) {
  const { status, stdout } = spawnSync("git", args, { cwd, encoding: "utf8" });
  return { status, output: status === 0 ? stdout.replace(/\n$/, "") : "" };
}

/** Asks about the file that a write would reach, in whichever checkout that is. */
function askAbout(file: string, ...args: string[]) {
  let path = basename(realPath(file));
  let folder = dirname(realPath(file));
  for (; !existsSync(folder); folder = dirname(folder))
    path = join(basename(folder), path);
  return git(folder, ...args, "--", path);
}

/** In a checkout that git will not read, any file may be. */
export function isTracked(file: string): boolean {
  const args = ["--literal-pathspecs", "ls-files", "--error-unmatch"];
  const { status } = askAbout(file, ...args);
  if (status === 0 || status === 1) return status === 0;
  return existsSync(join(workspaceAt(dirname(realPath(file))).root, ".git"));
}

/** 1 is "not ignored". Outside a checkout it is 128. */
export function wouldBeCommitted(file: string): boolean {
  return askAbout(file, "check-ignore", "--quiet").status === 1;
}

/** The file names this machine's paths, so it is ignored in this clone alone. Returns notes. */
export function keepFromGit(file: string): string[] {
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
