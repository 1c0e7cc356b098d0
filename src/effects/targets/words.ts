// Finds the words of a command, and the variables of its line, that must stay the same under a grant.
// A value that is only known when it runs keeps its gap here, and the action is refused for it later.
import { splitWords } from "../../input/catalogue.ts";
import { assignmentIn, GAP, isOption, type Value } from "../../shell/value.ts";
import { shellQuoted } from "../../text/shell-quote.ts";
import { own } from "../catalogue/entry.ts";
import type { Command, Line } from "../commands/command.ts";
import { keysByWord, oneWordOf, TARGETS } from "./target.ts";

export type Pin = [key: string, value?: string];

const KEY_OF_OPTION = keysByWord(TARGETS.options);
const SHORT_OPTIONS = new Map(
  Object.entries(TARGETS["short-options"]).flatMap(([programs, options]) =>
    splitWords(programs).map((program) => [program, options] as const),
  ),
);
const SWITCH = oneWordOf(TARGETS.switches);
const COUNT = oneWordOf(TARGETS.counts);
const REDIRECTS = oneWordOf(TARGETS.variables);
const PLAIN_VARIABLE = oneWordOf(TARGETS["plain-variables"]);

const ANY = "…";
const PLAIN = /^[\w./:=@,+-]+$/;
const SUBCOMMAND = /^[a-z][a-z:-]*$/;
/** A 0 or a 1 is as likely to switch something off or on. */
const NUMBER_OR_HASH = /^(?!0*[01]$)(?:\d+|(?=.*\d)[\da-f-]{7,})$/;
const RELATIVE_FILE = /^(?:\.\/)?(?:\w[\w.-]*\/)*\w[\w-]*\.[a-z]{1,4}$/i;
const SETTING = /^(?:\d|true|false|yes|no|on|off|none|client|server|\0.*)$/is;
const ADDRESS = /^[a-z][\w+.-]*:\/\/[^/?#\s]*(?=\S*$)/i;
const DECLARES = /^(?:export|declare|typeset|local|readonly|read|unset)$/;

export const textsOf = (words: Value[]) => words.map(({ text }) => text);
export const nameOf = (option: string) => option.replace(/=.*/s, "");

/** The words as one text, from which they could be told apart again. */
export function spelled(words: string[]): string | undefined {
  const quoted = words.map((one) => (PLAIN.test(one) ? one : shellQuoted(one)));
  return quoted.length > 0 ? quoted.join(" ") : undefined;
}

/**
 * For a program that is not in the catalogue. Any of its words might decide what it does, so all
 * must be equal, except that a number, a hash or a relative file name may differ after a
 * subcommand. An option's value may differ only if it is a count or an id.
 */
export function patternOf(words: string[]): string {
  const hasSubcommand = SUBCOMMAND.test(words[1] ?? "");
  const shown = words.map((word, at) => {
    const before = words[at - 1] ?? "";
    const varies = before.startsWith("-")
      ? COUNT.test(before) && NUMBER_OR_HASH.test(word)
      : NUMBER_OR_HASH.test(word) || RELATIVE_FILE.test(word);
    return hasSubcommand && at > 0 && varies ? ANY : spelled([word]);
  });
  return shown.join(" ");
}

/** Splits words into the targets that their options name, and the rest. */
export function namedTargets({ program = "" }: Command, words: Value[]) {
  const pins: Pin[] = [];
  const rest: Value[] = [];
  const left = [...words];
  for (let word = left.shift(); word; word = left.shift()) {
    const isLong = word.text.startsWith("--");
    const name = isLong ? nameOf(word.text) : word.text.slice(0, 2);
    const key =
      KEY_OF_OPTION.get(name) ?? own(SHORT_OPTIONS.get(program), name);
    const attached = word.text.slice(name.length).replace(/^=/, "");
    if (!key) rest.push(word);
    else pins.push([key, name === word.text ? left.shift()?.text : attached]);
  }
  return { pins, rest };
}

/** The options such as `--dry-run 0` and `--overwrite`. */
export function switchesIn(words: Value[]): Pin[] {
  return words.flatMap(({ text }, at): Pin[] => {
    if (!SWITCH.test(nameOf(text))) return [];
    const next = words[at + 1]?.text ?? "";
    return [["options", spelled(SETTING.test(next) ? [text, next] : [text])]];
  });
}

/** The scheme and host of a text that is one URL. */
export const serverIn = (text: string) => ADDRESS.exec(text)?.[0];

export function serversIn(words: Value[]): Pin[] {
  return words.map((word) => [
    "host",
    serverIn(isOption(word) ? word.text.replace(/^[^=]*=/, "") : word.text),
  ]);
}

/** A variable that a builtin names without a value, as in `export NAME`, could hold anything. */
function variablesSetBy({ assignments, words }: Command) {
  const [first, ...args] = words;
  const declared = DECLARES.test(first?.text ?? "") ? args : [];
  return [...assignments, ...declared.filter((one) => !isOption(one))].map(
    (word) => {
      const [name, value] = assignmentIn(word) ?? [word.text, { text: GAP }];
      const isExported = assignments.includes(word)
        ? first !== undefined && name !== "IFS"
        : first?.text === "export" || args.some(({ text }) => text === "-x");
      return { name, setting: `${name}=${value.text}`, isExported };
    },
  );
}

/**
 * The variables that could point a program elsewhere, wherever the line sets them. For a program
 * that the catalogue lacks, that is any variable which it could inherit.
 */
export function variablesIn({ commands }: Line, isUnknown: boolean): Pin[] {
  return commands
    .flatMap(variablesSetBy)
    .filter(({ name }) => !PLAIN_VARIABLE.test(name))
    .filter((one) => REDIRECTS.test(one.name) || (isUnknown && one.isExported))
    .map(({ setting }) => ["variables", spelled([setting])]);
}
