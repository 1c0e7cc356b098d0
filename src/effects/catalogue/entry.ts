import type { Mark } from "../effect.ts";

/** What a program does with an operand, or with the value of an option. */
export const ROLES = [
  /** Nothing that matters: a name, a number, a message, a path that is only looked at. */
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
  /** The server that it acts on, as a name or a URL. Unless that is this machine, `remote` applies. */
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
  /** The same, and a program that is not in the catalogue is one of the project's own. */
  "tool",
  /** The same, and a program that is not in the catalogue is downloaded. */
  "package",
] as const;
export type Role = (typeof ROLES)[number];

/** The programs whose arguments are read by code, since data cannot say what they do. */
export const READERS = [
  "awk",
  "container",
  "copy",
  "curl",
  "find",
  "gh-api",
  "git-checkout",
  "git-config",
  "git-push",
  "git-settings",
  "git-show",
  "git-switches",
  "interpreter",
  "kill",
  "move",
  "mysql",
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

/** The roles of operands in order. The one at `repeats` takes as many as are left over. */
export interface Operands {
  roles: Role[];
  repeats?: number;
}

/** What an option, or a certain word, changes. */
export interface Change {
  /** Added to the program's effects. */
  effect?: Mark[];
  /** In place of the program's own effect. */
  instead?: Mark[];
  says?: string;
  operands?: Operands;
}

export interface Case extends Change {
  fits(word: string): boolean;
}

export interface Option extends Change {
  /** The first of its spellings. */
  name: string;
  /** None for a flag. */
  value?: Role;
  when: Case[];
}

/** A program, or one of its subcommands. */
export interface Entry {
  /** What it does when no subcommand fits. */
  effect?: Mark[];
  says?: string;
  operands?: Operands;
  /** The role of the text that it is given on standard input. */
  input?: Role;
  /** With no operands. */
  bare?: Change;
  /** With a `host` that is not this machine. */
  remote?: Change;
  /** For any one of its operands. */
  when: Case[];
  /** These hold for its subcommands too. */
  options: Map<string, Option>;
  commands: Map<string, Entry>;
  /** The subcommands whose names have a star. */
  patterns: { fits(word: string): boolean; entry: Entry }[];
  reader?: ReaderName;
  /** Commands, each with all its effects. */
  examples: Map<string, Mark[]>;
}

/** Programs by name. */
export type Catalogue = ReadonlyMap<string, Entry>;
