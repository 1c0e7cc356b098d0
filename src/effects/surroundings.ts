import type { Catalogue } from "./catalogue/entry.ts";

/** Where a call is made. With no workspace, nothing is known to be inside one. */
export interface Whereabouts {
  /** The workspace's root if not given. */
  cwd?: string | undefined;
  workspace?:
    | { root: string; home?: string | undefined; branch?: string | undefined }
    | undefined;
}

export interface Surroundings extends Whereabouts {
  /** The shipped one if not given. */
  catalogue?: Catalogue | undefined;
  /** Names, in which `*` stands for any text. `PROTECTED_BRANCHES` if not given. */
  protectedBranches?: readonly string[] | undefined;
}

export const PROTECTED_BRANCHES = [
  "main",
  "master",
  "trunk",
  "default",
  "develop",
  "development",
  "dev",
  "next",
  "staging",
  "stable",
  "prod",
  "production",
  "live",
  "gh-pages",
  "release",
  "release/*",
  "releases/*",
  "release-*",
];
