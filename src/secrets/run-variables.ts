// In `TOKEN=wipe; $TOKEN` the value is a command, whatever its name, and a person must see it.
import { type Command, forEachChild, type SyntaxNode } from "unbash";
import type { Range } from "../text/range.ts";
import {
  inputsOf,
  outputOf,
  printedBy,
  programOf,
  readScript,
  unquoted,
  wordsOf,
} from "./shell.ts";

const SHELL = /^(?:(?:ba|da|k|z)?sh|source|\.)$/;
const INTERPRETER = /^(?:python[\d.]*|node|perl|ruby|php|psql|mysql|su)$/;
const TAKES_CODE = /^(?:-\w*[cer]|--command|--eval|--execute)$/;
const STARTS_CODE = /(?:-exec|\b(?:ba|z)?sh -\w*c)$/;
/** What these are given is as much the matter to decide as a command is. */
const REMOVES = /^(?:rm|rmdir|shred|unlink|mv)$/;
const ONE_VARIABLE = /^\$\{?\w+\}?$/;
const ASSIGNMENT = /(?<![\w$.-])(\w+)\+?=(?=('[^']*'|"[^"]*"|[^\s;&|'"=]*))/g;
/** How many texts inside one another are read as commands, and how much of a pipeline. */
const DEEPEST = 4;

function assignmentsIn(text: string) {
  return [...text.matchAll(ASSIGNMENT)].map((found) => {
    const { 0: lead, 1: name = "", 2: value = "", index } = found;
    return { name, text: value, pos: index + lead.length };
  });
}

/** The texts that a command has a shell or an interpreter run. `feeding` is the pipeline before it. */
function codeGivenTo(command: Command, feeding: readonly SyntaxNode[]) {
  const [program, pieces] = wordsOf(command);
  const words = pieces.map(({ text }) => text);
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
  const inputs = [...inputsOf(command.redirects), ...printedBy(feeding)];
  const texts = given ? [given] : inputs.map(({ text }) => text);
  if (isShell) return texts;
  // Another language's code cannot be read here, and an operand may be an address with a password.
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

  /** A value that is pasted into code ends the command there, if it has an operator or closes its quotes. */
  function readCode(code: string, depth: number) {
    for (const [, quote, name = ""] of code.matchAll(/(['"]?)\$\{?(\w+)/g)) {
      const breaksOut = (value: string) =>
        quote ? value.includes(quote) : /[;&|\n]/.test(value);
      if (!names.has(name) && values.get(name)?.some(breaksOut))
        run(name, depth);
    }
    read(code, depth + 1);
  }

  function visit(node: SyntaxNode, depth: number, feeding: SyntaxNode[] = []) {
    if (node.type === "Pipeline") {
      for (const [at, one] of node.commands.entries()) {
        visit(one, depth, node.commands.slice(Math.max(0, at - DEEPEST), at));
      }
      return;
    }
    if (node.type === "Command") {
      const program = programOf(node);
      if (program) visitProgram(program, depth);
      const writesScript = outputOf(node.redirects)?.endsWith(".sh");
      const written = writesScript ? printedBy([...feeding, node]) : [];
      for (const { text } of written) readCode(text, depth);
      for (const code of codeGivenTo(node, feeding)) readCode(code, depth);
    }
    forEachChild(node, (child) => visit(child, depth));
  }

  function read(text: string, depth: number) {
    if (depth > DEEPEST || !text.includes("$")) return;
    readScript(text, (tree) => visit(tree, depth));
  }

  read(script, 0);
  return names;
}

/** Leaves out the secrets with which a value of these variables begins. One further in stays: `RUN="mysql -pZq8"`. */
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
