// Finds the secrets that a shell command gives to a secret store, or writes to a credentials file.
import type { Assignment, SyntaxNode } from "unbash";
import { exactPattern } from "../input/catalogue.ts";
import {
  inlineInput,
  printedBy,
  programAndArgs,
  type Span,
  unquoted,
  walkText,
} from "../shell/spans.ts";
import { stdoutFile } from "../shell/syntax.ts";
import { matchesIn } from "../text/matches.ts";
import { type Range, shifted } from "../text/range.ts";
import { rangeOf, spansIn } from "./matches.ts";
import type { Sensitivity } from "./names.ts";
import { isSecretFile, secretsInSpans, storedSecrets } from "./stored.ts";
import { looksRandom, looksSecret } from "./values.ts";
import { STORES, type Store } from "./vocabulary.ts";

const STORE_COMMAND = new RegExp(
  STORES.map(({ path }) =>
    path
      .slice(0, 2)
      .map((spellings) => `\\b(?:${spellings.join("|")})\\b`)
      .join("[^]{1,200}?"),
  ).join("|"),
);
const WRITTEN_PATHS = />[ \t]?([^\s;&|<>()]{3,300})|\b(?:tee|sed) (.{1,400})/g;
/** Options that take no value, so that an operand may follow. */
const FLAG = exactPattern("masks.store-flags");
/** The words after one of these belong to another command. */
const RUNS_OTHER = /^(?:--|run|exec|ssh)$/;
const SECRET_FLAG = exactPattern("masks.store-secret-flags");
/** As in `--from-file=key=<(echo value)`. */
const ECHOED = /^[\w=-]*<\(echo (?:-n )?([^\s$`;&|<>()]+)\)$/dg;
const OPERANDS = ["first", "second", "third"];
const MAX_SHELL_DEPTH = 3;

/** A quick test that saves parsing most texts. */
function mayStore(text: string): boolean {
  if (STORE_COMMAND.test(text)) return true;
  for (const [, target, operands] of matchesIn(text, WRITTEN_PATHS)) {
    const paths = (target ?? operands ?? "").split(/[\s'";&|]+/);
    if (paths.some((path) => isSecretFile(path))) return true;
  }
  return false;
}

const after = ({ text, pos }: Span, length: number): Span =>
  unquoted({ text: text.slice(length), pos: pos + length });

const writtenTo = (file: string, spans: Span[]) =>
  secretsInSpans(spans, "credentials", file);

function valueSecrets(word: Span, sensitivity: Sensitivity, name = "") {
  const isDocument = /^\{|^\w+=\{|\n|\\n/.test(word.text);
  if (isDocument) return secretsInSpans([word], sensitivity);
  return shifted(storedSecrets(word.text, name, sensitivity), word.pos);
}

function pairSecrets(
  word: Span,
  sensitivity: Sensitivity,
): Range[] | undefined {
  const [lead, name] = /^([\w.:[\]-]{1,200})=(?!=*$)/.exec(word.text) ?? [];
  if (!lead) return undefined;
  const list = /^(?:\w+=\{)?(?:\w+=[^\s,{}]*,)*\w+=[^\s,{}]*\}?$/;
  if (/[,{]\w+=/.test(word.text) && list.test(word.text)) {
    // `A=1,B=2` and `Variables={A=1}` are lists of pairs.
    const pairs = spansIn(word.text, /\b\w+=[^,{}]+/g, word.pos);
    return pairs.flatMap((pair) => pairSecrets(pair, sensitivity) ?? []);
  }
  return valueSecrets(after(word, lead.length), sensitivity, name);
}

/** The words after the store's last subcommand, or undefined if the command is not this store. */
function storeArguments({ path }: Store, program: string, words: Span[]) {
  if (!path[0]?.includes(program)) return undefined;
  let next = 0;
  for (const spellings of path.slice(1)) {
    const found = words.findIndex(
      ({ text }, at) => at >= next && spellings.includes(text),
    );
    if (found < 0) return undefined;
    next = found + 1;
  }
  const runsOther = words
    .slice(0, next)
    .some(({ text }) => RUNS_OTHER.test(text));
  return runsOther && !path[1]?.includes("run") ? undefined : words.slice(next);
}

function storeSecrets({ takes }: Store, words: Span[], input: () => Span[]) {
  const isMarked = words.some(({ text }) => SECRET_FLAG.test(text));
  const sensitivity =
    takes.includes("settings") && !isMarked ? "settings" : "secrets";
  const ofOption = (option: string, value: Span) =>
    (/literal|set$|env/.test(option) && pairSecrets(value, sensitivity)) ||
    valueSecrets(value, sensitivity);
  const operands: Span[] = [];
  const found = words.flatMap((word, at) => {
    const before = words[at - 1]?.text ?? "";
    if (before.startsWith("-") && takes.includes(before)) {
      return ofOption(before, word);
    }
    const [echoed] = spansIn(word.text, ECHOED, word.pos);
    if (echoed) return valueSecrets(unquoted(echoed), sensitivity);
    // A value that is attached to a short option, as in `-bvalue`.
    if (/^-\w[^=]/.test(word.text) && takes.includes(word.text.slice(0, 2))) {
      return valueSecrets(after(word, 2), sensitivity);
    }
    if (/^--?[a-z]/i.test(word.text)) {
      const [option = ""] = word.text.split("=", 1);
      const hasValue = option !== word.text && takes.includes(option);
      return hasValue ? ofOption(option, after(word, option.length + 1)) : [];
    }
    const pair = takes.includes("pairs") && pairSecrets(word, sensitivity);
    if (pair) return pair;
    if (/^-[^=]+$/.test(before) && !FLAG.test(before)) return [];
    const place = OPERANDS[operands.push(word) - 1] ?? "";
    if (!takes.includes(place) || word.text === "-") return [];
    return valueSecrets(word, sensitivity, operands.at(-2)?.text);
  });
  const inputs = takes.includes("input") ? input() : [];
  return [...found, ...secretsInSpans(inputs, sensitivity)];
}

/** The secret in `s/…/NAME=value/`. A replacement that contains pattern syntax stays visible. */
function replacementSecrets({ text, pos }: Span, isStored: boolean): Range[] {
  const [, lead = "", , name = "", value = ""] =
    /^(s([/|#,]).*\2(?:export )?(\w+) ?= ?"?)([\w+=.:@!%-]+)"?\2g?$/.exec(
      text.slice(0, 1000),
    ) ?? [];
  if (!isStored && !looksSecret(value)) return [];
  return shifted(storedSecrets(value, name, "credentials"), pos + lead.length);
}

/** A random value that reaches a store through a variable, as in `V=…; gh secret set A --body "$V"`. */
function variableSecret({ value }: Assignment): Range[] {
  if (value.type !== "Word") return [];
  const span = unquoted(value);
  const isRandom = /^[\w+=-]+$/.test(span.text) && looksRandom(span.text);
  return isRandom ? [rangeOf(span)] : [];
}

/** The secrets that the last command of a pipeline stores. */
function pipelineSecrets(pipeline: SyntaxNode[], depth: number): Range[] {
  const last = pipeline.at(-1);
  if (last?.type !== "Command" && last?.type !== "Redirected") return [];
  const output = stdoutFile(last.redirects);
  const file = output && isSecretFile(output) ? output : undefined;
  if (last.type === "Redirected") {
    return file ? writtenTo(file, printedBy([last.command])) : [];
  }
  const [program, words] = programAndArgs(last);
  const input = () => [
    ...inlineInput(last.redirects),
    ...printedBy(pipeline.slice(0, -1)),
  ];
  for (const store of STORES) {
    const rest = storeArguments(store, program, words);
    if (rest) return storeSecrets(store, rest, input);
  }
  if (/^(?:(?:ba|z)?sh|ssh)$/.test(program) && depth < MAX_SHELL_DEPTH) {
    return words.flatMap(({ text, pos }) =>
      shifted(commandSecrets(text, depth + 1), pos),
    );
  }
  const operands = words.filter(({ text }) => !text.startsWith("-"));
  const isSecret = ({ text }: Span) => isSecretFile(text);
  if (program === "sed" && operands.some(isSecret)) {
    const isInPlace = words.some(({ text }) =>
      /^-(?:[Er]?i|-in-place)/.test(text),
    );
    return words.flatMap((word) => replacementSecrets(word, isInPlace));
  }
  if (program === "tee") {
    const isCopied = output && !file && output !== "/dev/null";
    const [first] = operands.every(isSecret) && !isCopied ? operands : [];
    return first ? writtenTo(first.text, input()) : [];
  }
  return file ? writtenTo(file, printedBy(pipeline)) : [];
}

export function commandSecrets(text: string, depth = 0): Range[] {
  if (!mayStore(text)) return [];
  const found: Range[][] = [];
  const namesStore = STORE_COMMAND.test(text);
  walkText(text, (node, { upstream, isPiped }) => {
    // What `tee` writes also goes to the next command, which may run it, so it stays visible.
    const isPassedOn =
      isPiped && node.type === "Command" && programAndArgs(node)[0] === "tee";
    if (!isPassedOn) found.push(pipelineSecrets([...upstream, node], depth));
    if (namesStore && node.type === "Assignment") {
      found.push(variableSecret(node));
    }
    // A substitution is a command that will run, so no part of it is masked here.
    return node.type !== "CommandExpansion";
  });
  return found.flat();
}
