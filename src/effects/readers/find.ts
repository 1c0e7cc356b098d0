import { type Arguments, valuesOf } from "../arguments.ts";
import { wipes, writes } from "../files.ts";
import { spotAt } from "../spot.ts";
import type { Step } from "../step.ts";
import { ANYTHING, GAP, isKnown, madeFrom, type Value } from "../value.ts";

const RUNS = /^-(?:exec|ok)(?:dir)?$/;
const WRITES = /^-(?:fprint[f0]?|fls)$/;
const MAX_FOUND = 16;

const withText = (words: Value[], mark: string, put: Value) =>
  words.map((word) =>
    word.text.includes(mark)
      ? madeFrom(word.text.split(mark).join(put.text), word, put)
      : word,
  );

/** The names that it looks for, or a gap where it may also find others. */
function namesIn(tests: Value[]): string[] {
  const action = tests.findIndex(
    ({ text }) => RUNS.test(text) || text === "-delete",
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

/** Stand-ins for the paths that a `find` comes upon. */
export function foundBy(words: Value[]): Value[] {
  const given = words.filter(({ text }) => !/^-[HLPEXdsx]$/.test(text));
  const end = given.findIndex(({ text }) => /^[-(!]/.test(text));
  const starts = end < 0 ? given : given.slice(0, end);
  const names = namesIn(given.slice(starts.length));
  if (starts.length * names.length > MAX_FOUND)
    return [{ ...ANYTHING, namesSecret: true }];
  return (starts.length > 0 ? starts : [{ text: "." }]).flatMap((start) =>
    names.map((name) => {
      // A bare gap would make a folder of its own of the temp folder's every file.
      const path =
        name === GAP
          ? `${start.text}/*${GAP}`
          : `${start.text}/*${GAP}/${name}`;
      return { ...madeFrom(path, start), isGlob: true, isLocalData: true };
    }),
  );
}

export function find(step: Step, { words }: Arguments): void {
  const found = foundBy(words);
  for (let at = 0; at < words.length; at++) {
    const text = words[at]?.text ?? "";
    if (text === "-delete") for (const path of found) wipes(step, path);
    if (WRITES.test(text)) writes(step, words[at + 1] ?? ANYTHING);
    if (!RUNS.test(text)) continue;
    const start = at + 1;
    while (at < words.length && !/^[;+]$/.test(words[at]?.text ?? "")) at++;
    for (const path of found) {
      if (text.endsWith("dir"))
        step.spot = spotAt({ text: `${path.text}/..` }, step.spot, step.line);
      step.inner.command(
        step,
        withText(words.slice(start, at), "{}", path),
        "command",
      );
    }
  }
}

export function xargs(step: Step, args: Arguments): void {
  const { input = ANYTHING } = step;
  const command = args.rest?.words ?? [];
  const mark =
    valuesOf(args, "-I").at(-1)?.text ??
    (args.options.some(({ name }) => name === "-i") ? "{}" : "");
  const texts = input.text.trim().split(mark ? "\n" : /\s+/);
  const isPlain = texts.length <= MAX_FOUND && !/["'\\]/.test(input.text);
  const items = isPlain
    ? texts.map((text) => madeFrom(text, input))
    : [madeFrom(GAP, input, isKnown(input) ? ANYTHING : input)];
  const commands = mark
    ? items.map((item) => withText(command, mark, item))
    : [[...command, ...items]];
  if (command.length === 0) step.add("read");
  else for (const words of commands) step.inner.command(step, words, "command");
}
