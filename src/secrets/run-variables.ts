// Finds the variables whose values are run as commands, as in `TOKEN=wipe; $TOKEN`. Such a value is never masked.

import { type Command, forEachChild, type SyntaxNode } from "unbash";
import { exactPattern } from "../input/catalogue.ts";
import {
  inlineInput,
  printedBy,
  programAndArgs,
  programWord,
  unquoted,
  walkText,
} from "../shell/spans.ts";
import { stdoutFile } from "../shell/syntax.ts";
import type { Range } from "../text/range.ts";

const SHELL = exactPattern("programs.shells");
const INTERPRETER = exactPattern("masks.interpreters");
const TAKES_CODE = /^(?:-\w*[cer]|--command|--eval|--execute)$/;
const STARTS_CODE = /(?:-exec|\b(?:ba|z)?sh -\w*c)$/;

const REMOVES = exactPattern("masks.removing");
const ONE_VARIABLE = /^\$\{?\w+\}?$/;
const ASSIGNMENT = /(?<![\w$.-])(\w+)\+?=(?=('[^']*'|"[^"]*"|[^\s;&|'"=]*))/g;
/** How deeply commands inside strings are followed. */
const MAX_DEPTH = 4;

function assignmentsIn(text: string) {
  return [...text.matchAll(ASSIGNMENT)].map((found) => {
    const { 0: lead, 1: name = "", 2: value = "", index } = found;
    return { name, text: value, pos: index + lead.length };
  });
}

/** The code that a command gives to a shell or an interpreter. */
function codeGivenTo(command: Command, upstream: readonly SyntaxNode[]) {
  const [program, spans] = programAndArgs(command);
  const words = spans.map(({ text }) => text);
  if (program === "eval" || program === "watch") return [words.join(" ")];
  if (program === "ssh") return words.slice(-1);
  if (program === "trap") return words.slice(0, 1);
  if (REMOVES.test(program)) return words;
  const isShell = SHELL.test(program);
  if (!isShell && !INTERPRETER.test(program)) {
    // As in `find -exec CODE` and `docker exec db sh -c CODE`.
    return words.filter((_word, at) =>
      STARTS_CODE.test(words.slice(Math.max(0, at - 2), at).join(" ")),
    );
  }
  const option = words.findIndex((word) => TAKES_CODE.test(word));
  const given = words.slice(option + 1).find((word) => !word.startsWith("-"));
  const inputs = [...inlineInput(command.redirects), ...printedBy(upstream)];
  const texts = given ? [given] : inputs.map(({ text }) => text);
  if (isShell) return texts;
  // Code in another language only counts if it is a single variable. A plain operand may be a URL with a password.
  return given && option < 0
    ? []
    : texts.filter((one) => ONE_VARIABLE.test(one));
}

/** The names of the variables whose values these commands run. */
export function variablesRunBy(script: string): Set<string> {
  const names = new Set<string>();
  if (!script.includes("$")) return names;
  const values = new Map<string, string[]>();
  for (const assignment of assignmentsIn(script)) {
    const known = values.get(assignment.name) ?? [];
    known.push(unquoted(assignment).text);
    values.set(assignment.name, known);
  }

  function run(name: string, depth: number) {
    if (names.has(name)) return;
    names.add(name);
    for (const value of values.get(name) ?? []) read(value, depth + 1);
  }

  function visitProgram(node: SyntaxNode, depth: number) {
    if (node.type === "SimpleExpansion") run(node.text.slice(1), depth);
    if (node.type === "ParameterExpansion") run(node.parameter, depth);
    if (
      node.type === "CommandExpansion" ||
      node.type === "ProcessSubstitution"
    ) {
      for (const { text } of printedBy([node])) read(text, depth + 1);
    } else forEachChild(node, (child) => visitProgram(child, depth));
  }

  /** A variable inside code is run if its value contains an operator, or closes the quotes around it. */
  function readCode(code: string, depth: number) {
    for (const [, quote, name = ""] of code.matchAll(/(['"]?)\$\{?(\w+)/g)) {
      const breaksOut = (value: string) =>
        quote ? value.includes(quote) : /[;&|\n]/.test(value);
      if (!names.has(name) && values.get(name)?.some(breaksOut))
        run(name, depth);
    }
    read(code, depth + 1);
  }

  function read(text: string, depth: number) {
    if (depth > MAX_DEPTH || !text.includes("$")) return;
    walkText(text, (node, { upstream }) => {
      if (node.type !== "Command") return;
      const program = programWord(node);
      if (program) visitProgram(program, depth);
      const writesScript = stdoutFile(node.redirects)?.endsWith(".sh");
      const written = writesScript ? printedBy([...upstream, node]) : [];
      for (const { text } of written) readCode(text, depth);
      for (const code of codeGivenTo(node, upstream)) readCode(code, depth);
    });
  }

  read(script, 0);
  return names;
}

/** Drops the secrets at the very start of these variables' values. One further in, as in `RUN="mysql -pZq8"`, is still masked. */
export function exceptValuesOf(
  names: ReadonlySet<string>,
  text: string,
  secrets: Range[],
): Range[] {
  if (names.size === 0 || secrets.length === 0) return secrets;
  const starts = new Set(
    assignmentsIn(text)
      .filter(({ name }) => names.has(name))
      .map((value) => unquoted(value).pos),
  );
  return secrets.filter(([start]) => !starts.has(start));
}
