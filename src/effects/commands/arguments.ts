// Sorts a command's words into subcommands, options and operands, as its entry in the catalogue describes them.
import { exactPattern } from "../../input/catalogue.ts";
import {
  GAP,
  isKnown,
  isOption,
  SOME_NAME,
  type Value,
} from "../../shell/value.ts";
import { folded, Glob } from "../../text/glob.ts";
import {
  type ByGlob,
  type Entry,
  isCommandRole,
  type Operands,
  type Option,
  own,
  type Role,
} from "../catalogue/entry.ts";

export interface GivenOption {
  /** Its first spelling in the catalogue, or as written if it is not there. */
  name: string;
  option?: Option | undefined;
  value?: Value | undefined;
}

export interface Arguments {
  program: string;
  /** All the words after the program, as given. */
  words: Value[];
  subcommands: string[];
  /** The index in `words` that follows the last subcommand. */
  afterSubcommands: number;
  /** The entry of the last subcommand. */
  entry: Entry;
  options: GivenOption[];
  operands: Value[];
  /** How many operands stood before `--`, if that was given. */
  dashes?: number;
  roles?: Operands | undefined;
  /** A command or a script, with its own arguments. */
  rest?: { role: Role; words: Value[] };
  /** Words before a subcommand that were taken for the values of unlisted options. */
  skipped: Value[];
}

const ABBREVIATES = exactPattern("programs.abbreviating");
/** How many words after an unlisted option's value a subcommand is looked for. */
const MAX_LOOKAHEAD = 8;
/** A shell switches a setting off with such a word, as in `bash +x`. */
const PLUS_OPTION = /^\+[a-z]+$/i;
/** A shell runs its commands in spite of `-n` if it is also given `+n`, `+o noexec` or `-i`. */
const UNDOES_NO_EXEC = /^\+|^-[a-zA-Z]*i|^--interactive/;

const takesTheRest = (role: Role | undefined): role is Role =>
  role === "script" || isCommandRole(role);

const isUnknownStart = (word: Value) =>
  word.isArbitrary && word.text.startsWith(GAP);

export function hasOption({ options }: Arguments, ...names: string[]): boolean {
  return options.some(({ name }) => names.includes(name));
}

export function valuesOf({ options }: Arguments, ...names: string[]): Value[] {
  return options.flatMap(
    ({ name, value }) => (names.includes(name) && value) || [],
  );
}

export function itemsFitting<Item>(
  items: ByGlob<Item> = [],
  words: Value[],
): Item[] {
  return items.flatMap(([pattern, item]) => {
    const glob = new Glob(pattern);
    return words.some(({ text }) => glob.fits(folded(text))) ? item : [];
  });
}

function subcommandOf({ commands, patterns }: Entry, word: Value | undefined) {
  if (!word || !isKnown(word)) return undefined;
  return own(commands, word.text) ?? itemsFitting(patterns, [word])[0];
}

/** The first options of tar may have no dash, as in `tar czf`. */
function withDash([first, ...others]: Value[]): Value[] {
  if (!first) return [];
  if (first.text.startsWith("-") || isUnknownStart(first))
    return [first, ...others];
  const text = `-${first.text.replace(/f(.+)/, "$1f")}`;
  return [{ ...first, text }, ...others];
}

/** A `--` keeps its place among a shell's arguments, but is not trusted to make later options harmless. */
const asArgument = (word: Value) => (word.text === "--" ? SOME_NAME : word);

class Parser {
  readonly args: Arguments;
  /** The entries of the program and of its subcommands so far, the innermost first. */
  readonly #entries: Entry[];
  #at = 0;
  /** The roles that an option has given the operands, in place of the entry's own. */
  #roles: Operands | undefined;

  constructor(program: string, entry: Entry, words: Value[]) {
    this.#entries = [entry];
    this.args = {
      program,
      words,
      entry,
      subcommands: [],
      afterSubcommands: 0,
      options: [],
      operands: [],
      skipped: [],
    };
  }

  parse(): Arguments {
    const { args } = this;
    for (let word = this.#next(); word && !args.rest; word = this.#next()) {
      if (args.dashes !== undefined) this.#operand(word);
      else if (this.#isAfterText) args.operands.push(asArgument(word));
      else if (word.text === "--") args.dashes = args.operands.length;
      else if (isOption(word)) this.#option(word);
      else if (this.#isShell && PLUS_OPTION.test(word.text)) this.#option(word);
      else this.#operand(word);
    }
    args.roles = this.#roles ?? args.entry.operands;
    return args;
  }

  get #isShell(): boolean {
    return this.args.entry.input === "shell";
  }

  /** In `sh -c TEXT ARG…`, every word after the text is an argument of the text. */
  get #isAfterText(): boolean {
    const runsText = this.#isShell && this.#roles?.roles[0] === "shell";
    return runsText && this.args.operands.length > 0;
  }

  /** Whether a shell's `-n`, which only checks the syntax, could have no effect. */
  #mayRunAnyway(): boolean {
    const { words, operands } = this.args;
    return (
      operands.length > 0 || words.some(({ text }) => UNDOES_NO_EXEC.test(text))
    );
  }

  #next(): Value | undefined {
    return this.args.words[this.#at++];
  }

  #lookUp(name: string): Option | undefined {
    for (const { options } of this.#entries) {
      const option = own(options, name);
      if (option) return option;
    }
    const { program, entry } = this.args;
    if (!name.startsWith("--") || !ABBREVIATES.test(program)) return undefined;
    // An abbreviation is never taken for an option that makes the command harmless, such as `--dry-run`.
    for (const [whole, option] of Object.entries(entry.options ?? {})) {
      const isAbbreviation =
        whole.startsWith(name) && whole[name.length] !== "-";
      if (isAbbreviation && !option.instead?.includes("read")) return option;
    }
    return undefined;
  }

  #option(word: Value): void {
    const { text } = word;
    const [name = ""] = text.split("=", 1);
    const option = this.#lookUp(name);
    const from = (at: number) => ({ ...word, text: text.slice(at) });
    const isOneOption =
      option ||
      text[1] === "-" ||
      this.#entries.some((one) => one.hasSingleDashWords);
    if (isOneOption) {
      this.#addOption(
        name,
        option,
        name === text ? undefined : from(name.length + 1),
      );
      return;
    }
    for (let at = 1; at < text.length; at++) {
      const letter = `-${text[at]}`;
      const short = this.#lookUp(letter);
      const isAttached = short?.value && at + 1 < text.length;
      this.#addOption(letter, short, isAttached ? from(at + 1) : undefined);
      if (short?.value) return;
    }
  }

  #addOption(name: string, option: Option | undefined, attached?: Value): void {
    if (name === "-n" && this.#isShell && this.#mayRunAnyway()) return;
    const value = attached ?? (option?.value && this.#next());
    this.args.options.push({ name: option?.name ?? name, option, value });
    // A shell's `-c` holds whatever options follow it, as in `bash -cs 'text'`.
    if (this.#roles?.roles[0] !== "shell")
      this.#roles = option?.operands ?? this.#roles;
    if (value && isCommandRole(option?.value))
      this.#takeRest(option.value, value);
  }

  #takeRest(role: Role, first: Value): void {
    this.args.rest = {
      role,
      words: [first, ...this.args.words.slice(this.#at)],
    };
  }

  /** Whether the word just read is a toolchain such as `+nightly`, or the value of an unlisted option, before a subcommand. */
  #precedesSubcommand(word: Value): boolean {
    const { options, words, entry } = this.args;
    const last = options.at(-1);
    const before = words[this.#at - 2];
    const mayBeValue =
      before && isOption(before) && !last?.option && !last?.value;
    if (!mayBeValue && word.text[0] !== "+") return false;
    const following = words.slice(this.#at, this.#at + MAX_LOOKAHEAD);
    return Boolean(
      subcommandOf(
        entry,
        following.find((one) => !isOption(one)),
      ),
    );
  }

  #operand(word: Value): void {
    const { args } = this;
    const at = args.operands.length;
    const subcommand = at === 0 && subcommandOf(args.entry, word);
    if (subcommand) {
      this.#entries.unshift(subcommand);
      args.entry = subcommand;
      args.subcommands.push(word.text);
      args.afterSubcommands = this.#at;
      return;
    }
    if (at === 0 && this.#precedesSubcommand(word)) {
      args.skipped.push(word);
      return;
    }
    const { roles = [], repeats = roles.length } =
      this.#roles ?? args.entry.operands ?? {};
    // After any number of operands, only `--` shows where a command starts.
    const isAfterDashes = args.dashes === at && repeats < roles.length - 1;
    const role = isAfterDashes ? roles.at(-1) : roles[Math.min(at, repeats)];
    if (takesTheRest(role)) this.#takeRest(role, word);
    else args.operands.push(word);
  }
}

export function parseArguments(program: string, entry: Entry, words: Value[]) {
  const dashed = entry.reader === "tar" ? withDash(words) : words;
  return new Parser(program, entry, dashed).parse();
}

/** The role of the operand at index `at`, of `count` operands. */
export function roleAt(
  operands: Operands | undefined,
  at: number,
  count: number,
): Role | undefined {
  if (!operands) return undefined;
  const { roles, repeats } = operands;
  if (repeats === undefined || at < repeats) return roles[at];
  const fromEnd = roles.length - (count - at);
  const isLast = fromEnd > repeats && !takesTheRest(roles[fromEnd]);
  return roles[isLast ? fromEnd : repeats];
}

/** Whether a word that is not known could turn out to be an option. */
export function mayHideOption({ operands, dashes }: Arguments): boolean {
  return operands.slice(0, dashes).some(isUnknownStart);
}
