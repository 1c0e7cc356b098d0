// The catalogue's description of a program. It is plain data, so that the build can store it as JSON.
import type { EffectOrGate } from "../effect.ts";

/** What a program does with an operand, or with the value of an option. */
export const ROLES = [
  /** Nothing that matters: a name, a number, a message, or a path that is only listed. */
  "text",
  /** A file whose content it shows or copies. */
  "reads",
  "writes",
  /** A file that it deletes. */
  "removes",
  /** A folder that it deletes with all that is in it. */
  "wipes",
  /** A file that it sends to another machine. */
  "sends",
  /** The folder that it works in. */
  "folder",
  /** An address that it reads from. */
  "url",
  /** The server that it acts on, as a name or a URL. `remote` applies unless that is this machine. */
  "host",
  /** A file of code that it runs. */
  "script",
  /** One of the project's tasks, which is judged by its name. */
  "task",
  "sql",
  /** Shell text. */
  "shell",
  /** Code in another language. */
  "code",
  /** This word and all after it are a command. */
  "command",
  /** A command too. If its program is not in the catalogue, it is taken for one of the project's own. */
  "tool",
  /** A command too. If its program is not in the catalogue, it is taken to be downloaded. */
  "package",
] as const;
export type Role = (typeof ROLES)[number];
export type CommandRole = "command" | "tool" | "package";

export const isCommandRole = (role: Role | undefined): role is CommandRole =>
  role === "command" || role === "tool" || role === "package";

/** The functions in ../commands/readers/, for programs whose arguments cannot be described as data. */
export const READERS = [
  "awk",
  "container",
  "copy",
  "curl",
  "file-server",
  "find",
  "gh-api",
  "git-checkout",
  "git-config",
  "git-discards",
  "git-fetch",
  "git-push",
  "git-settings",
  "git-show",
  "git-switches",
  "git-worktree",
  "interpreter",
  "joined-words",
  "kill",
  "kill-found",
  "move",
  "mysql",
  "open",
  "psql",
  "restore",
  "search",
  "sed",
  "sqlite",
  "tar",
  "variables",
  "xargs",
] as const;
export type ReaderName = (typeof READERS)[number];

/** The roles of the operands, in order. The role at index `repeats` takes all that are left over. */
export interface Operands {
  roles: Role[];
  repeats?: number;
}

/** How an option or a certain operand changes what a program does. */
export interface Change {
  /** Added to the program's effects. */
  effect?: EffectOrGate[];
  /** Replaces the program's own effect. */
  instead?: EffectOrGate[];
  says?: string;
  operands?: Operands;
}

/** Items that apply to the words that fit their glob. */
export type ByGlob<Item> = [glob: string, item: Item][];

export interface Option extends Change {
  /** The first of its spellings. */
  name: string;
  /** The role of its value. A flag has none. */
  value?: Role;
  when?: ByGlob<Change>;
}

/** A program, or one of its subcommands. */
export interface Entry {
  /** What it does when no subcommand fits. */
  effect?: EffectOrGate[];
  says?: string;
  operands?: Operands;
  /** The role of its standard input. */
  input?: Role;
  /** Applies when it has no operands. */
  bare?: Change;
  /** Applies when its `host` is not this machine. */
  remote?: Change;
  /** Applies when any operand fits. */
  when?: ByGlob<Change>;
  /** Its subcommands have these options too. */
  options?: Record<string, Option>;
  /** `none` if it lists all its harmless options, so that any other is `unknown`. `any` if no option can matter. */
  otherOptions?: "none" | "any";
  /** It has options such as `-race`, so `-ab` does not mean `-a -b`. */
  hasSingleDashWords?: boolean;
  commands?: Record<string, Entry>;
  /** The subcommands whose names contain `*`. */
  patterns?: ByGlob<Entry>;
  reader?: ReaderName;
  /** Commands, each with all its effects. */
  examples?: Record<string, EffectOrGate[]>;
}

/** Programs by name. */
export type Catalogue = ReadonlyMap<string, Entry>;

/** Looks up a word from a command, which could be `constructor` or `__proto__`. */
export function own<Item>(
  items: Record<string, Item> | undefined,
  name: string,
): Item | undefined {
  return items && Object.hasOwn(items, name) ? items[name] : undefined;
}

/** The examples of these entries and of all their subcommands. */
export function examplesOf(
  entries: Iterable<Entry>,
): Map<string, EffectOrGate[]> {
  return new Map(
    [...entries].flatMap(({ examples = {}, commands = {} }) => [
      ...Object.entries(examples),
      ...examplesOf(Object.values(commands)),
    ]),
  );
}
