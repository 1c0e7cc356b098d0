// Git runs outside the sandbox here, so it gets no settings, variables or hooks from the workspace.
import { isWithin } from "../../../src/input/paths.ts";
import { Refusal } from "../../../src/refusal.ts";
import { SECOND } from "../../../src/time/duration.ts";
import { writeWhole } from "../whole-file.ts";
import { attempt, MEGABYTE, type Name } from "./files.ts";

const fs = process.getBuiltinModule("node:fs");
const { delimiter, isAbsolute, join } = process.getBuiltinModule("node:path");

/** These come before PATH, which may name a folder that a sandboxed command can write. */
const SYSTEM_FOLDERS = ["/opt/homebrew/bin", "/usr/local/bin", "/usr/bin"];
const TIMEOUT_MS = 20 * SECOND;

/** A git folder of our own, and the workspace whose files it reads. */
export interface Store {
  folder: string;
  root: string;
}

export interface GitOptions {
  index?: string;
  /** The user's global ignore file. */
  excludes?: string;
  input?: string;
  env?: NodeJS.ProcessEnv;
}

export function gitProgram(root: string): string {
  const onPath = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  for (const folder of [...SYSTEM_FOLDERS, ...onPath]) {
    const file = join(folder, "git");
    const real = fs.existsSync(file) && attempt(() => fs.realpathSync(file));
    if (real && !isWithin(real, root) && !isWithin(file, root)) return real;
  }
  const message = "Checkpoints need git, which was not found. Install git.";
  throw new Refusal("unavailable", message);
}

function invocation(store: Store, args: string[], options: GitOptions) {
  const excludes = `core.excludesFile=${options.excludes ?? "/dev/null"}`;
  const settings = options.env ? [] : ["-c", excludes];
  const how = {
    cwd: store.root,
    env: options.env ?? {
      GIT_DIR: store.folder,
      GIT_WORK_TREE: store.root,
      GIT_INDEX_FILE: options.index,
      GIT_CONFIG_NOSYSTEM: "1",
    },
    input: options.input,
    encoding: "latin1",
    maxBuffer: 64 * MEGABYTE,
    timeout: TIMEOUT_MS,
  } as const;
  return [gitProgram(store.root), [...settings, ...args], how] as const;
}

/** The input and the result are bytes, as a `Name` is. */
export function git(store: Store, args: string[], options: GitOptions = {}) {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const result = spawnSync(...invocation(store, args, options));
  if (result.status === 0) return result.stdout;
  const { code } = Object(result.error);
  if (code === "ETIMEDOUT" || code === "ENOBUFS") {
    const message = `Git could not get through ${store.root} within its limits of time and size. Add large folders to .gitignore.`;
    throw new Refusal("too_large", message);
  }
  const cause = result.stderr?.trim().split("\n").at(-1) || code;
  const message = `git ${args[0]} failed for the checkpoints (${cause ?? result.signal}). Check that ${store.folder} can be written and has room, or delete it to start afresh.`;
  throw new Refusal("unavailable", message);
}

const withZeros = (args: string[]) => args.toSpliced(1, 0, "-z");
const listIn = (output: string) => output.split("\0").slice(0, -1);

/** Runs a command that prints a list. */
export function gitList(store: Store, args: string[], options?: GitOptions) {
  return listIn(git(store, withZeros(args), options));
}

/** The same, while the caller goes on. Undefined if git fails. */
export function startGitList(
  store: Store,
  args: string[],
  options: GitOptions,
) {
  const { execFile } = process.getBuiltinModule("node:child_process");
  return new Promise<Name[] | undefined>((resolve) => {
    execFile(...invocation(store, withZeros(args), options), (error, output) =>
      resolve(error ? undefined : listIn(output)),
    );
  });
}

/** Runs a command on each of the files. */
export function gitEach(
  store: Store,
  args: string[],
  names: Name[],
  index: string,
): void {
  if (names.length === 0) return;
  const input = `${names.join("\0")}\0`;
  git(store, [...args, "-z", "--stdin"], { index, input });
}

/** Writes what `git init` would, without the user's templates. HEAD comes last, so it shows that the rest is there. */
export function makeGitFolder(folder: string, objectFormat = "sha1"): void {
  for (const name of ["objects", "refs", "info"])
    fs.mkdirSync(join(folder, name), { recursive: true, mode: 0o700 });
  const files = {
    config: `[core]\nrepositoryFormatVersion = 1\nprotectNTFS = false\nprotectHFS = false\n[extensions]\nobjectFormat = ${objectFormat}\n`,
    // This file outranks the workspace's .gitattributes.
    "info/attributes": "* -text -filter -ident !eol !working-tree-encoding\n",
    HEAD: "ref: refs/heads/unused\n",
  };
  for (const [name, text] of Object.entries(files))
    writeWhole(join(folder, name), text);
}
