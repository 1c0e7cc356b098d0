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
  /** The word after a flag or an unlisted option, which could be its value after all. */
  next?: Value | undefined;
  /** The program or subcommand that it followed. */
  after: Entry;
}

const ABBREVIATES = exactPattern("programs.abbreviating");
const READS_LATER_OPTIONS = exactPattern("programs.reading-later-options");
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
function withDash(words: Value[], { options }: Entry): Value[] {
  const [first] = words;
  if (!first || first.text[0] === "-" || isUnknownStart(first)) return words;
  // Each letter that takes a value takes the next word, as in `tar xfC a.tar dir`.
  const values = words.slice(1);
  const given = [...first.text].flatMap((letter) => [
    { ...first, text: `-${letter}` },
    ...(own(options, `-${letter}`)?.value ? values.splice(0, 1) : []),
  ]);
  return [...given, ...values];
}

/** A `--` keeps its place among a shell's arguments, but is not trusted to make later options harmless. */
const asArgument = (word: Value) => (word.text === "--" ? SOME_NAME : word);

export class Arguments {
  readonly program: string;
  /** All the words after the program. */
  readonly words: Value[];
  readonly subcommands: string[] = [];
  /** The index in `words` that follows the last subcommand. */
  afterSubcommands = 0;
  /** The entry of the last subcommand. */
  entry: Entry;
  readonly options: GivenOption[] = [];
  readonly operands: Value[] = [];
  /** How many operands stood before `--`, if that was given. */
  dashes?: number;
  /** A command or a script, with its own arguments. */
  rest?: { role: Role; words: Value[] };
  /** Words before a subcommand that were taken for the values of unlisted options. */
  readonly skipped: Value[] = [];
  /** The entries of the program and of its subcommands, the innermost first. */
  readonly #entries: Entry[];
  /** The roles that an option has given the operands, in place of the entry's own. */
  #roles: Operands | undefined;
  #at = 0;

  constructor(program: string, entry: Entry, words: Value[]) {
    this.program = program;
    this.words = entry.reader === "tar" ? withDash(words, entry) : words;
    this.entry = entry;
    this.#entries = [entry];
    for (let word = this.#next(); word && !this.rest; word = this.#next()) {
      if (this.dashes !== undefined) this.#operand(word);
      else if (this.#isAfterText) this.operands.push(asArgument(word));
      else if (word.text === "--") this.dashes = this.operands.length;
      else if (isOption(word)) this.#option(word);
      else if (this.isShell && PLUS_OPTION.test(word.text)) this.#option(word);
      else this.#operand(word);
    }
  }

  get roles(): Operands | undefined {
    return this.#roles ?? this.entry.operands;
  }

  get isShell(): boolean {
    return this.entry.input === "shell";
  }

  /** Whether a word that is not known could turn out to be an option. */
  get mayHideOption(): boolean {
    return this.operands.slice(0, this.dashes).some(isUnknownStart);
  }

  has(...names: string[]): boolean {
    return this.options.some(({ name }) => names.includes(name));
  }

  valuesOf(...names: string[]): Value[] {
    return this.options.flatMap(
      ({ name, value }) => (names.includes(name) && value) || [],
    );
  }

  /** In `sh -c TEXT ARG…`, every word after the text is an argument of the text. */
  get #isAfterText(): boolean {
    const runsText = this.isShell && this.#roles?.roles[0] === "shell";
    return runsText && this.operands.length > 0;
  }

  /** Whether a shell's `-n`, which only checks the syntax, could have no effect. */
  get #mayRunAnyway(): boolean {
    const isUndone = this.words.some(({ text }) => UNDOES_NO_EXEC.test(text));
    return isUndone || this.operands.length > 0;
  }

  #next(): Value | undefined {
    return this.words[this.#at++];
  }

  #lookUp(name: string): Option | undefined {
    for (const { options } of this.#entries) {
      const option = own(options, name);
      if (option) return option;
    }
    if (!name.startsWith("--") || !ABBREVIATES.test(this.program)) return;
    // An abbreviation is never taken for an option that makes the command harmless, such as `--dry-run`.
    for (const [whole, option] of Object.entries(this.entry.options ?? {})) {
      const isPrefix = whole.startsWith(name) && whole[name.length] !== "-";
      if (isPrefix && !option.instead?.includes("read")) return option;
    }
    return undefined;
  }

  #option(word: Value): void {
    const { text } = word;
    const [name = ""] = text.split("=", 1);
    const option = this.#lookUp(name);
    const from = (at: number) => ({ ...word, text: text.slice(at) });
    const hasWords = this.#entries.some((one) => one.hasSingleDashWords);
    if (option || text[1] === "-" || hasWords) {
      const attached = name === text ? undefined : from(name.length + 1);
      this.#addOption(name, option, attached);
      return;
    }
    for (let at = 1; at < text.length; at++) {
      const letter = `-${text[at]}`;
      const short = this.#lookUp(letter);
      const isAttached = short?.value && at + 1 < text.length;
      // As in `nice -5`, a number is no option's name.
      if (!short && /\d/.test(letter)) continue;
      this.#addOption(letter, short, isAttached ? from(at + 1) : undefined);
      if (short?.value) return;
    }
  }

  #addOption(name: string, option: Option | undefined, attached?: Value): void {
    if (name === "-n" && this.isShell && this.#mayRunAnyway) return;
    const value = attached ?? (option?.value && this.#next());
    const next = value ? undefined : this.words[this.#at];
    const after = this.entry;
    this.options.push({
      name: option?.name ?? name,
      option,
      value,
      next,
      after,
    });
    // A shell's `-c` holds whatever options follow it, as in `bash -cs 'text'`.
    if (this.#roles?.roles[0] !== "shell")
      this.#roles = option?.operands ?? this.#roles;
    if (value && isCommandRole(option?.value))
      this.#takeRest(option.value, value);
  }

  /** Most programs take a subcommand's options before it too: `npm -g install`, `npm --registry URL view`. */
  #adoptEarlierOptions(): void {
    for (const given of this.options) {
      const option = own(this.entry.options, given.name);
      if (!option || option.instead) continue;
      // A letter that the program lists may mean something else to its subcommand, as `git -C` does.
      const isSame = given.option
        ? given.name.startsWith("--") && Boolean(option.value && given.value)
        : !option.value || given.value;
      if (isSame) Object.assign(given, { name: option.name, option });
    }
  }

  #takeRest(role: Role, first: Value): void {
    this.rest = { role, words: [first, ...this.words.slice(this.#at)] };
    if (!READS_LATER_OPTIONS.test(this.program)) return;
    for (
      let word = this.#next();
      word && word.text !== "--";
      word = this.#next()
    ) {
      const [name = ""] = word.text.split("=", 1);
      if (this.#lookUp(name)) this.#option(word);
    }
  }

  /** Whether the word just read is a toolchain such as `+nightly`, or the value of an unlisted option, before a subcommand. */
  #precedesSubcommand(word: Value): boolean {
    const last = this.options.at(-1);
    const before = this.words[this.#at - 2];
    const mayBeValue =
      before && isOption(before) && !last?.option && !last?.value;
    if (!mayBeValue && word.text[0] !== "+") return false;
    const following = this.words.slice(this.#at, this.#at + MAX_LOOKAHEAD);
    const next = following.find((one) => !isOption(one));
    return subcommandOf(this.entry, next) !== undefined;
  }

  #operand(word: Value): void {
    const at = this.operands.length;
    const subcommand = at === 0 && subcommandOf(this.entry, word);
    if (subcommand) {
      this.#entries.unshift(subcommand);
      this.entry = subcommand;
      this.subcommands.push(word.text);
      this.afterSubcommands = this.#at;
      this.#adoptEarlierOptions();
      return;
    }
    if (at === 0 && this.#precedesSubcommand(word)) {
      this.skipped.push(word);
      return;
    }
    const { roles = [], repeats = roles.length } = this.roles ?? {};
    // After any number of operands, only `--` shows where a command starts.
    const isAfterDashes = this.dashes === at && repeats < roles.length - 1;
    const role = isAfterDashes ? roles.at(-1) : roles[Math.min(at, repeats)];
    if (takesTheRest(role)) this.#takeRest(role, word);
    else this.operands.push(word);
  }
}

/** The role of the operand at index `at`, of `count` operands. */
export function roleAt(
  { roles, repeats }: Operands,
  at: number,
  count: number,
) {
  if (repeats === undefined || at < repeats) return roles[at];
  const fromEnd = roles.length - (count - at);
  const isLast = fromEnd > repeats && !takesTheRest(roles[fromEnd]);
  return roles[isLast ? fromEnd : repeats];
}
