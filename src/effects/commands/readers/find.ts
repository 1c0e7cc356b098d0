import {
  ANYTHING,
  derived,
  GAP,
  isKnown,
  type Value,
} from "../../../shell/value.ts";
import { type Arguments, hasOption, valuesOf } from "../arguments.ts";
import type { Command } from "../command.ts";
import { locationAfterCd, wipes, writes } from "../files.ts";

export const FIND_ACTION = /^-(?:exec|ok)(?:dir)?$/;
const WRITES = /^-(?:fprint[f0]?|fls)$/;
const MAX_FOUND = 16;

const replaced = (words: Value[], placeholder: string, replacement: Value) =>
  words.map((word) =>
    word.text.includes(placeholder)
      ? derived(
          word.text.split(placeholder).join(replacement.text),
          word,
          replacement,
        )
      : word,
  );

/** The names that `find` looks for, with a gap if it could also find others. */
function namesIn(tests: Value[]): string[] {
  const action = tests.findIndex(
    ({ text }) => FIND_ACTION.test(text) || text === "-delete",
  );
  const texts = tests
    .slice(0, action < 0 ? undefined : action)
    .map(({ text }) => text);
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
      const path =
        name === GAP
          ? `${start.text}/*${GAP}`
          : `${start.text}/*${GAP}/${name}`;
      return { ...derived(path, start), isGlob: true, isLocalData: true };
    }),
  );
}

export function find(command: Command, { words }: Arguments): void {
  const found = foundBy(words);
  for (let at = 0; at < words.length; at++) {
    const text = words[at]?.text ?? "";
    if (text === "-delete") for (const path of found) wipes(command, path);
    if (WRITES.test(text)) writes(command, words[at + 1] ?? ANYTHING);
    if (!FIND_ACTION.test(text)) continue;
    const start = at + 1;
    while (at < words.length && !/^[;+]$/.test(words[at]?.text ?? "")) at++;
    for (const path of found) {
      if (text.endsWith("dir"))
        command.location = locationAfterCd(
          { text: `${path.text}/..` },
          command.location,
          command.line,
        );
      command.runs(replaced(words.slice(start, at), "{}", path));
    }
  }
}

export function xargs(command: Command, args: Arguments): void {
  const { input = ANYTHING } = command;
  const words = args.rest?.words ?? [];
  const placeholder =
    valuesOf(args, "-I").at(-1)?.text ?? (hasOption(args, "-i") ? "{}" : "");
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
