// What a save needs from the user's repository, which is only ever read: its ignore rules, and the
// files that it tracks in spite of them.
import { gitFoldersOf, lineIn } from "../git-files.ts";
import { writeWhole } from "../whole-file.ts";
import { attempt, type Name, stampOf } from "./files.ts";
import { gitList, makeGitFolder, type Store } from "./git.ts";
import { namesAt } from "./store.ts";

const fs = process.getBuiltinModule("node:fs");
const { join, resolve } = process.getBuiltinModule("node:path");

export const LIST_IGNORED = ["ls-files", "--ignored", "--exclude-standard"];

export interface Repository {
  /** The user's global ignore file. */
  excludes: string;
  /** The files that all of this was read from, and their stamp at the time. */
  sources: string[];
  stamp: string;
  /** Undefined if the repository's index could not be read. */
  trackedIgnored?: Name[];
}

/** Reading a named pipe would never end. */
const isFile = (file: string) => attempt(() => fs.statSync(file).isFile());

/** Our own git folder reads a copy of the index, since the repository's settings can name programs. */
function trackedIgnoredIn(store: Store, own: string, excludes: string) {
  for (const name of namesAt(own)) {
    if (/^(index|sharedindex\.\w+)$/.test(name) && isFile(join(own, name)))
      fs.copyFileSync(join(own, name), join(store.folder, name));
  }
  return gitList(store, [...LIST_IGNORED, "--cached"], { excludes });
}

export function readRepository(store: Store, scratch: string): Repository {
  const { root } = store;
  const { own, shared } = gitFoldersOf(root);
  const HOME =
    process.env.HOME || process.getBuiltinModule("node:os").homedir();
  const XDG_CONFIG_HOME = process.env.XDG_CONFIG_HOME || join(HOME, ".config");

  // `git config` reads the settings, but acts on none that names a program.
  const env = { HOME, XDG_CONFIG_HOME, GIT_DIR: own };
  const query = ["config", "--type=path", "--get", "core.excludesFile"];
  const setting = attempt(() => gitList(store, query, { env })[0]);
  const excludes = setting
    ? resolve(root, Buffer.from(setting, "latin1").toString())
    : join(XDG_CONFIG_HOME, "git/ignore");

  const [config, exclude] = [
    join(shared, "config"),
    join(shared, "info/exclude"),
  ];
  const sources = [
    join(own, "index"),
    config,
    exclude,
    excludes,
    join(HOME, ".gitconfig"),
    join(XDG_CONFIG_HOME, "git/config"),
  ];
  const stamp = stampOf(sources);
  const isSha256 = /objectformat\s*=\s*sha256/i.test(lineIn(config));
  makeGitFolder(scratch, isSha256 ? "sha256" : "sha1");
  const rules = isFile(exclude) && attempt(() => fs.readFileSync(exclude));
  for (const folder of [store.folder, scratch])
    writeWhole(join(folder, "info/exclude"), rules || "");
  const usable = isFile(excludes) ? excludes : "/dev/null";
  const trackedIgnored = attempt(() =>
    trackedIgnoredIn({ root, folder: scratch }, own, usable),
  );
  return { excludes: usable, sources, stamp, trackedIgnored };
}
