// Git runs the programs that a repository's settings and hooks name. Before git gets the user's
// credentials, this checks that a sandboxed command cannot have chosen any of those.

import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdtempSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { realPath } from "../../../src/input/paths.ts";
import { Refusal } from "../../../src/refusal.ts";
import { shellQuoted } from "../../../src/text/shell-quote.ts";
import type { BrokerJob } from "./broker.ts";
import { entriesIn, textOfFile } from "./paths.ts";

interface GitSite extends BrokerJob {
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** What git itself writes as it clones, branches and adds submodules. Hooks are confined wherever they are. */
const PLAIN_SETTING =
  /^(?:core\.(?:repositoryformatversion|filemode|bare|logallrefupdates|worktree|ignorecase|precomposeunicode|symlinks|hookspath|autocrlf|eol|sparsecheckout\w*)|remote\..+\.(?:url|fetch|tagopt|promisor|partialclonefilter|gh-resolved)|branch\..+|submodule\.(?:.+\.)?(?:url|active)|user\.(?:name|email)|extensions\.\w+|index\.sparse|lfs\.repositoryformatversion)$/;
/** The hooks of Git LFS, which need the credentials and run nothing else. */
const LFS_HOOK =
  /^#!\/bin\/sh\ncommand -v git-lfs [^\n]*\ngit lfs [a-z-]+ "\$@"\n$/;

const NO_REPOSITORY =
  /^(?:warning: .*\n)*fatal: not a git repository \(or any /;

/**
 * The checks run in the closed sandbox, in case git starts a program after all. Undefined outside a
 * repository. Any other failure throws, since the same git may succeed once it has the credentials.
 */
function git({ confinements, env }: GitSite, cwd: string, ...args: string[]) {
  const [program = "", ...words] = confinements.closed;
  const command = ["git", "-c", "core.fsmonitor=false", ...args];
  const options = {
    cwd,
    // A missing repository is known by git's English words for it.
    env: { ...env, LC_ALL: "C" },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  } as const;
  const { status, stdout, stderr } = spawnSync(
    program,
    [...words, ...command],
    options,
  );
  if (status === 0) return stdout;
  if (status === 128 && NO_REPOSITORY.test(stderr)) return undefined;
  throw new Refusal("unavailable", `git ${args[0]} fails in ${cwd}`);
}

function folderOf({ args, cwd }: GitSite): string {
  const folders = args.filter((_, at) => args[at - 1] === "-C");
  // After the subcommand, `-C` means something else.
  return folders.reduce(
    (folder, next) => [resolve(folder, next)].find(existsSync) ?? folder,
    cwd,
  );
}

function whySettingsAreUnsafe(site: GitSite, file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  const names = git(
    site,
    "/",
    "config",
    "--file",
    file,
    "--list",
    "--name-only",
  );
  const odd = names
    ?.split("\n")
    .find((name) => name && !PLAIN_SETTING.test(name));
  return odd && `${file} sets ${odd}`;
}

/** The git folders of submodules, which may be nested and have slashes in their names. */
function moduleFolders(folder: string): string[] {
  return entriesIn(folder).flatMap(({ name }) => {
    const path = join(folder, name);
    if (!existsSync(join(path, "HEAD"))) return moduleFolders(path);
    return [path, ...moduleFolders(join(path, "modules"))];
  });
}

function whyRepositoryIsUnsafe(
  site: GitSite,
  cwd: string,
  seen: Set<string>,
): string | undefined {
  const query = ["rev-parse", "--git-dir", "--git-common-dir", "--show-cdup"];
  const lines = git(site, cwd, ...query)?.split("\n");
  if (!lines) return undefined;
  const [own = "", shared = "", top = ""] = lines.map((line) =>
    realPath(resolve(cwd, line)),
  );
  if (lines.length > 4) return "its repository has a line break in its path";
  if (seen.has(own)) return undefined;
  seen.add(own);
  const modules = [own, shared].flatMap((one) =>
    moduleFolders(join(one, "modules")),
  );
  for (const folder of new Set([own, shared, ...modules])) {
    // Git reads and writes through a link such as COMMIT_EDITMSG.
    const link = entriesIn(folder).find(
      (one) => one.isSymbolicLink() && one.name !== "hooks",
    );
    if (link) return `${join(folder, link.name)} is a link`;
    const files =
      folder === site.gitFolder
        ? ["config.worktree"]
        : ["config", "config.worktree"];
    for (const file of files) {
      const why = whySettingsAreUnsafe(site, join(folder, file));
      if (why) return why;
    }
  }
  const index = git(site, top, "ls-files", "--stage", "-z") ?? "";
  for (const [, path = ""] of index.matchAll(
    /(?:^|\0)160000 [^\t]+\t([^\0]+)/g,
  )) {
    if (!existsSync(join(top, path, ".git"))) continue;
    const why = whyRepositoryIsUnsafe(site, join(top, path), seen);
    if (why) return why;
  }
  return undefined;
}

export function whyGitIsUnsafe(site: GitSite): string | undefined {
  const seen = new Set<string>();
  return (
    whyRepositoryIsUnsafe(site, folderOf(site), seen) ??
    whyRepositoryIsUnsafe(site, site.cwd, seen)
  );
}

/** The variables that make git run each of its hooks through `shim`, and so in the closed sandbox. */
export function confinedHooks(site: GitSite, shim: string) {
  const cwd = folderOf(site);
  const found = git(site, cwd, "rev-parse", "--git-path", "hooks")?.trim();
  const hooks = found
    ? entriesIn(resolve(cwd, found)).map(({ name }) =>
        resolve(cwd, found, name),
      )
    : [];
  const stubs = mkdtempSync(join(site.folder, "hooks-"));
  for (const hook of hooks) {
    const stats = statSync(hook, { throwIfNoEntry: false });
    if (!stats?.isFile() || !(stats.mode & 0o100)) continue;
    const stub = join(stubs, basename(hook));
    const isOwn =
      dirname(dirname(hook)) === site.gitFolder &&
      basename(dirname(hook)) === "hooks";
    if (isOwn && LFS_HOOK.test(textOfFile(hook))) symlinkSync(hook, stub);
    else {
      const script = `#!/bin/sh\nexec ${shim} ${shellQuoted(hook)} "$@"\n`;
      writeFileSync(stub, script, { mode: 0o755 });
    }
  }
  const count = Number(site.env.GIT_CONFIG_COUNT ?? 0);
  return {
    GIT_CONFIG_COUNT: `${count + 1}`,
    [`GIT_CONFIG_KEY_${count}`]: "core.hooksPath",
    [`GIT_CONFIG_VALUE_${count}`]: stubs,
  };
}
