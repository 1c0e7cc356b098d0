// Git keeps only whether a file is executable. Other permissions, such as those of a private key,
// go in a JSON blob beside the tree.
import type { Name } from "./files.ts";
import { git, type Store } from "./git.ts";
import type { Contents } from "./store.ts";

export type Modes = Map<Name, number>;

export const isUsualMode = (mode: number) => mode === 0o644 || mode === 0o755;

export function readModes(store: Store, contents?: Contents): Modes {
  if (!contents?.modes) return new Map();
  return new Map(JSON.parse(git(store, ["cat-file", "blob", contents.modes])));
}

export function writeModes(store: Store, modes: Modes): string | undefined {
  if (modes.size === 0) return undefined;
  const sorted = [...modes].sort(([one], [other]) => (one < other ? -1 : 1));
  const input = JSON.stringify(sorted);
  return git(store, ["hash-object", "-w", "--stdin"], { input }).trim();
}
