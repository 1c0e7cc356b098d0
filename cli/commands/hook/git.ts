import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";

const git = (...args: string[]) => spawnSync("git", args, { encoding: "utf8" });

/** The file names this machine's paths, so it is ignored in this checkout alone. Returns notes. */
export function keepFromGit(file: string): string[] {
  if (git("ls-files", "--error-unmatch", file).status === 0) {
    return [
      `Git tracks ${file}, which is now for this machine only. Do not commit the change, or install with --user instead.`,
    ];
  }
  // 1 is "not ignored". Outside a checkout it is 128.
  if (git("check-ignore", "--quiet", file).status !== 1) return [];
  const exclude = git("rev-parse", "--git-path", "info/exclude").stdout.trim();
  mkdirSync(dirname(exclude), { recursive: true });
  appendFileSync(exclude, `\n**/${file}\n`);
  return [];
}
