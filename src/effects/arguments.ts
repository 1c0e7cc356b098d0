// Sorts a command's words into subcommands, options and operands, as its entry in the catalogue describes them.
import type { Entry, Operands, Option, Role } from "./catalogue/entry.ts";
import { GAP, isKnown, type Value } from "./value.ts";

export interface Given {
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
  /** That of the last subcommand. */
  entry: Entry;
  options: Given[];
  operands: Value[];
  /** How many operands stood before `--`, if that was given. */
  dashes?: number;
  roles?: Operands | undefined;
  /** A command or a script, with its own arguments. */
  rest?: { role: Role; words: Value[] };
  /** Words before a subcommand that were taken for the values of unlisted options. */
  passedOver: Value[];
}

const TAKES_THE_REST: (Role | undefined)[] = [
  "command",
  "tool",
  "package",
  "script",
];
/** These take the start of a long option for the whole of it. */
const ABBREVIATES = /^(?:git|rm|cp|mv|sed|sort|tar|chmod|chown|grep|wget)$/;
const hasLongSingles = new WeakMap<Entry, boolean>();

export const isOption = ({ text }: Value) => text.length > 1 && text[0] === "-";

export function hasOption({ options }: Arguments, ...names: string[]): boolean {
  return options.some(({ name }) => names.includes(name));
}

export function valuesOf({ options }: Arguments, ...names: string[]): Value[] {
  return options.flatMap(
    ({ name, value }) => (names.includes(name) && value) || [],
  );
}

/** A program with options such as `-race` does not take `-ab` for `-a -b`. */
function joinsNoLetters(entry: Entry): boolean {
  let answer = hasLongSingles.get(entry);
  if (answer === undefined) {
    answer = [...entry.options.keys()].some((name) =>
      /^-[a-z][a-z-]{2}/.test(name),
    );
    hasLongSingles.set(entry, answer);
  }
  return answer;
}

function subcommandOf(entry: Entry, word: Value | undefined) {
  if (!word || !isKnown(word)) return undefined;
  const { text } = word;
  return (
    entry.commands.get(text) ??
    entry.patterns.find((one) => one.fits(text))?.entry
  );
}

class Sorter {
  readonly found: Arguments;
  /** The entries so far, the innermost first. */
  readonly #entries: Entry[];
  #at = 0;
  #changedRoles: Operands | undefined;

  constructor(program: string, entry: Entry, words: Value[]) {
    this.#entries = [entry];
    this.found = {
      program,
      words,
      entry,
      subcommands: [],
      options: [],
      operands: [],
      passedOver: [],
    };
  }

  sort(): Arguments {
    const { found } = this;
    for (let word = this.#next(); word && !found.rest; word = this.#next()) {
      if (found.dashes !== undefined) this.#operand(word);
      else if (word.text === "--") found.dashes = found.operands.length;
      else if (isOption(word)) this.#option(word);
      else this.#operand(word);
    }
    found.roles = this.#changedRoles ?? found.entry.operands;
    return found;
  }

  #next(): Value | undefined {
    return this.found.words[this.#at++];
  }

  #lookUp(name: string): Option | undefined {
    for (const { options } of this.#entries) {
      const option = options.get(name);
      if (option) return option;
    }
    if (!name.startsWith("--") || !ABBREVIATES.test(this.found.program))
      return undefined;
    for (const [whole, option] of this.found.entry.options) {
      const isCut = whole.startsWith(name) && whole[name.length] !== "-";
      if (isCut && !option.instead?.includes("read")) return option;
    }
    return undefined;
  }

  #option(word: Value): void {
    const { text } = word;
    const [name = ""] = text.split("=", 1);
    const option = this.#lookUp(name);
    const from = (at: number) => ({ ...word, text: text.slice(at) });
    if (option || text[1] === "-" || this.#entries.some(joinsNoLetters)) {
      this.#give(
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
      this.#give(letter, short, isAttached ? from(at + 1) : undefined);
      if (short?.value) return;
    }
  }

  #give(name: string, option: Option | undefined, attached?: Value): void {
    const value = attached ?? (option?.value && this.#next());
    this.found.options.push({ name: option?.name ?? name, option, value });
    this.#changedRoles = option?.operands ?? this.#changedRoles;
    if (
      value &&
      option?.value &&
      TAKES_THE_REST.includes(option.value) &&
      option.value !== "script"
    ) {
      this.#takeRest(option.value, value);
    }
  }

  #takeRest(role: Role, first: Value): void {
    const words = [first, ...this.found.words.slice(this.#at)];
    this.found.rest = { role, words };
  }

  #descends(word: Value): boolean {
    const { found } = this;
    const inner = subcommandOf(found.entry, word);
    if (inner) {
      this.#entries.unshift(inner);
      found.entry = inner;
      found.subcommands.push(word.text);
      return true;
    }
    const last = found.options.at(-1);
    const before = found.words[this.#at - 2];
    const mayBeValue =
      before && isOption(before) && !last?.option && !last?.value;
    const after = found.words
      .slice(this.#at, this.#at + 8)
      .find((one) => !isOption(one));
    const isPassed =
      (mayBeValue || word.text[0] === "+") && subcommandOf(found.entry, after);
    if (isPassed) found.passedOver.push(word);
    return Boolean(isPassed);
  }

  #operand(word: Value): void {
    const { found } = this;
    const at = found.operands.length;
    if (at === 0 && this.#descends(word)) return;
    const { roles = [], repeats = roles.length } =
      this.#changedRoles ?? found.entry.operands ?? {};
    // After operands of any number, only `--` shows where a command starts.
    const role =
      found.dashes === at && repeats < roles.length - 1
        ? roles.at(-1)
        : roles[Math.min(at, repeats)];
    if (role && TAKES_THE_REST.includes(role)) this.#takeRest(role, word);
    else found.operands.push(word);
  }
}

export function sortArguments(program: string, entry: Entry, words: Value[]) {
  return new Sorter(program, entry, words).sort();
}

export function roleAt(
  operands: Operands | undefined,
  at: number,
  count: number,
): Role | undefined {
  if (!operands) return undefined;
  const { roles, repeats } = operands;
  if (repeats === undefined || at < repeats) return roles[at];
  const fromEnd = roles.length - (count - at);
  const isLast = fromEnd > repeats && !TAKES_THE_REST.includes(roles[fromEnd]);
  return roles[isLast ? fromEnd : repeats];
}

/** Whether a word that is not known could turn out to be an option. */
export function mayHideOption({ operands, dashes }: Arguments): boolean {
  return operands
    .slice(0, dashes)
    .some((word) => word.isWild && word.text.startsWith(GAP));
}
