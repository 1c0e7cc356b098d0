import {
  ANYTHING,
  derived,
  GAP,
  isKnown,
  joined,
  type Value,
} from "../../../shell/value.ts";
import type { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { locationAfterCd, wipes, writes } from "../files.ts";

export const FIND_ACTION = /^-(?:exec|ok)(?:dir)?$/;
const WRITES = /^-(?:fprint[f0]?|fls)$/;
const MAX_FOUND = 16;

const replaced = (words: Value[], placeholder: string, replacement: Value) =>
  words.map((word) => {
    if (!word.text.includes(placeholder)) return word;
    const text = word.text.split(placeholder).join(replacement.text);
    return derived(text, word, replacement);
  });

/** The names that `find` looks for, with a gap if it could also find others. */
function namesIn(tests: Value[]): string[] {
  const all = tests.map(({ text }) => text);
  const action = all.findIndex(
    (one) => FIND_ACTION.test(one) || one === "-delete",
  );
  const texts = action < 0 ? all : all.slice(0, action);
  const isName = (at: number) =>
    /^-i?name$/.test(texts[at] ?? "") &&
    !/^(?:!|-not)$/.test(texts[at - 1] ?? "");
  const names = texts.filter((_, at) => isName(at - 1));
  const alternatives = texts.filter((text) => /^-or?$/.test(text)).length;
  const isNarrowed =
    names.length > alternatives && !/(?:!|-not) \(/.test(texts.join(" "));
  return isNarrowed ? names : [...names, GAP];
}

/** Globs that stand for the paths that `find` could find. */
export function foundBy(words: Value[]): Value[] {
  const given = words.filter(({ text }) => !/^-[HLPEXdsx]$/.test(text));
  const end = given.findIndex(({ text }) => /^[-(!]/.test(text));
  const starts = end < 0 ? given : given.slice(0, end);
  const names = namesIn(given.slice(starts.length));
  if (starts.length * names.length > MAX_FOUND)
    return [{ ...ANYTHING, namesSecret: true }];
  return (starts.length > 0 ? starts : [{ text: "." }]).flatMap((start) =>
    names.map((name) => {
      // The star keeps a search of the whole temp folder from counting as one disposable subfolder.
      const below = `${start.text}/*${GAP}`;
      const path = name === GAP ? below : `${below}/${name}`;
      return { ...derived(path, start), isGlob: true, isLocalData: true };
    }),
  );
}

/** Any operator or further action could widen what is deleted. */
function findsEmptyFolders(words: Value[]): boolean {
  const tests = joined(words).text.replace(
    /^[^-]*(?: |^)(?=-)| -m..depth \d+/g,
    "",
  );
  return /^(?:-type d -empty|-empty -type d) -delete$/.test(tests);
}

export function find(command: Command, { words }: Arguments): void {
  const found = foundBy(words);
  for (let at = 0; at < words.length; at++) {
    const text = words[at]?.text ?? "";
    if (text === "-delete") {
      const deletes = findsEmptyFolders(words) ? writes : wipes;
      for (const path of found) deletes(command, path);
    }
    if (WRITES.test(text)) writes(command, words[at + 1] ?? ANYTHING);
    if (!FIND_ACTION.test(text)) continue;
    const start = at + 1;
    while (at < words.length && !/^[;+]$/.test(words[at]?.text ?? "")) at++;
    for (const path of found) {
      if (text.endsWith("dir")) {
        const parent = { text: `${path.text}/..` };
        command.location = locationAfterCd(
          parent,
          command.location,
          command.line,
        );
      }
      command.runs(replaced(words.slice(start, at), "{}", path));
    }
  }
}

export function xargs(command: Command, args: Arguments): void {
  const { input = ANYTHING } = command;
  const words = args.rest?.words ?? [];
  const placeholder =
    args.valuesOf("-I").at(-1)?.text ?? (args.has("-i") ? "{}" : "");
  const texts = input.text.trim().split(placeholder ? "\n" : /\s+/);
  const isPlain = texts.length <= MAX_FOUND && !/["'\\]/.test(input.text);
  const items = isPlain
    ? texts.map((text) => derived(text, input))
    : [derived(GAP, input, isKnown(input) ? ANYTHING : input)];
  if (words.length === 0) command.add("read");
  else if (!placeholder) command.runs([...words, ...items]);
  else
    for (const item of items) command.runs(replaced(words, placeholder, item));
}
