// An action is what a command does, and its target is what it does that to. A grant is for both.
import {
  readCatalogue,
  splitWords,
  wordsPattern,
} from "../../input/catalogue.ts";

/** Such as `{ remote: "origin", branch: "main" }`. Two targets are the same only if all their values are. */
export type Target = Record<string, string>;

/** The targets on which a rule's `grant.targets` can offer work that ships, or goes outside the project. */
export const REACHES = ["folder", "host", "branch", "service"] as const;
export type Reach = (typeof REACHES)[number];

export interface Action {
  /** Such as `git push`. */
  name: string;
  target: Target;
  /** Set if it ships or goes outside only by being plain work on such a target. */
  reach?: Reach;
  /** It is a push that probably puts something live, whatever its effects. */
  deploys?: boolean;
}

export const FEATURE_BRANCHES = "any feature branch";
export const ANY_REPOSITORY = "any repository";

/** The names of the actions that stand for more than one command. */
export const ACTIONS = {
  push: "git push",
  leasedPush: "git push --force-with-lease",
  folder: "work in a folder",
  host: "commands and copies",
  service: "jobs",
} as const;

type Lists<Name extends string> = Record<Name, string>;

interface File
  extends Lists<
    | "switches"
    | "counts"
    | "variables"
    | "plain-variables"
    | "content"
    | `${"committing" | "sending" | "publishing"}-tools`
  > {
  options: Lists<string>;
  "short-options": Record<string, Lists<string>>;
  git: Lists<
    | "plain-push"
    | "leases"
    | "deploying-remotes"
    | "deploying-branches"
    | "thread-mutations"
  >;
  packages: Lists<"adds" | "updates" | "flags" | "settings" | "scaffolders"> & {
    registries: Lists<string>;
  };
  hosts: Lists<
    | "flags"
    | "settings"
    | "switched-off"
    | `administers${"" | "-windows"}`
    | "verbs"
    | `${"scp" | "rsync" | "gcloud"}-flags`
  > & {
    pinned: Lists<string>;
    work: string[];
    deploys: string[];
  };
  services: Record<string, { jobs: string[]; needs?: string[] }>;
  folders: Record<"system" | "worktrees" | "broad" | "secret", string[]>;
  arguments: Lists<string>;
  words: Lists<string>;
}

/** policies/catalogue/targets.yaml, which explains each list. */
export const TARGETS = readCatalogue<File>("targets");

/** Matches exactly one word of a list. */
export const oneWordOf = (list: string, flags?: string) =>
  new RegExp(`^${wordsPattern(list)}$`, flags);

/** Turns `{ npm: "npm yarn" }` around, so that `yarn` gives `npm`. */
export const keysByWord = (lists: Lists<string>) =>
  new Map(
    Object.entries(lists).flatMap(([key, list]) =>
      splitWords(list).map((word) => [word, key] as const),
    ),
  );

/** Leaves out what has no value. Several values for one key are sorted and joined. */
export function targetOf(values: [key: string, value?: string][]): Target {
  const given = values.filter(([, value]) => value !== undefined);
  const valuesOf = (key: string) =>
    new Set(given.flatMap(([other, value]) => (other === key ? value : [])));
  return Object.fromEntries(
    given.map(([key]) => [key, [...valuesOf(key)].sort().join(", ")]),
  );
}
