// Lists the simple commands of a line as they are written: unquoted, but with nothing expanded.
import type {
  Command,
  CommandArgument,
  SyntaxNode,
  Word,
  WordPart,
} from "unbash";
import { copiesDescriptor, parseShell, walk } from "./syntax.ts";
import { GAP, joined, type Value } from "./value.ts";

export interface WrittenScript {
  /** `input` is the text of a command's here-documents and here-strings. */
  commands: { words: Value[]; input?: Value }[];
  /** Each redirect to or from a file, such as `> notes.txt`. */
  redirects: string[];
  /** It could change what its commands mean, or run data as code. */
  isDynamic: boolean;
  isInvalid: boolean;
}

const LITERAL_PARTS = ["Literal", "SingleQuoted", "AnsiCQuoted", "Glob"];
/** A loop variable with such a name cannot be one that programs obey, like PATH or http_proxy. */
const HARMLESS_VARIABLE = /^(?!path$)[a-z][a-z\d]*$/;
/** One short list or range. More braces than that could make any number of words. */
const PLAIN_BRACES =
  /^(?=.{0,256}$)([^{}]*)\{([^{}]*,[^{}]*|\d+\.\.\d+)\}([^{}]*)$/;

const hasBraces = ({ parts = [] }: Word) =>
  parts.some(({ type }) => type === "BraceExpansion");

function isExpansion(part: WordPart): boolean {
  if (part.type === "DoubleQuoted") return part.parts.some(isExpansion);
  return !LITERAL_PARTS.includes(part.type);
}

function asWritten(node: CommandArgument): Value {
  if (node.type === "Assignment") return { text: node.text };
  const { value, parts = [] } = node;
  const [, before, list, after] =
    (hasBraces(node) && PLAIN_BRACES.exec(value)) || [];
  return {
    text: value,
    isUnexpanded: parts.some(isExpansion),
    isGlob: parts.some(({ type }) => type === "Glob"),
    items: list
      ?.split(",")
      .map((one) => ({ text: before + one.replace(/["'\\]/g, "") + after })),
  };
}

function inputOf({ redirects }: Command): Value | undefined {
  const texts = redirects.flatMap((redirect) => {
    if (redirect.type === "HereDoc") return { text: redirect.body.text };
    return redirect.type === "HereString"
      ? { text: redirect.target?.value ?? "" }
      : [];
  });
  return texts.length > 0 ? joined(texts, "\n") : undefined;
}

/** Such syntax sets variables or makes up words. Bash also runs a `$(…)` in any text that it takes as arithmetic or as a name. */
function isDynamic(node: SyntaxNode): boolean {
  switch (node.type) {
    case "Assignment":
    case "Function":
    case "Coproc":
    case "Select":
    case "FileDescriptorVariable":
    case "ArithmeticCommand":
    case "ArithmeticFor":
    case "Transform":
    case "Slice":
    case "Unknown":
      return true;
    case "Default":
      return node.operator.endsWith("=");
    case "Word":
      return hasBraces(node) && !PLAIN_BRACES.test(node.value);
    case "For":
      return !HARMLESS_VARIABLE.test(node.name.text);
    case "ParameterExpansion":
      return node.prefix === "!" || node.index !== undefined;
    case "ArithmeticExpansion":
      return !/^\$[\s\d()+*/%-]*$/.test(node.text);
    case "TestUnary":
      return node.operator === "-v";
    case "TestBinary":
      return /^-(?:eq|ne|[lg][te])$/.test(node.operator);
    default:
      return false;
  }
}

function addNode(script: WrittenScript, node: SyntaxNode): undefined {
  if (node.type === "Script" && node.errors?.length) script.isInvalid = true;
  if ("script" in node && !node.script) script.isInvalid = true;
  if (isDynamic(node)) script.isDynamic = true;
  if (node.type === "Command" && node.name) {
    const words = [node.name, ...node.args].map(asWritten);
    script.commands.push({ words, input: inputOf(node) });
  }
  if (node.type === "Redirect") {
    const target = node.target?.value ?? "";
    const isFile =
      target !== "/dev/null" && !copiesDescriptor(node.operator, target);
    if (isFile) script.redirects.push(`${node.operator} ${target}`);
  }
}

/** Includes the commands in substitutions, loops and functions, at any depth. */
export function readAsWritten(text: string): WrittenScript {
  const tree = parseShell(text);
  const script: WrittenScript = {
    commands: [],
    redirects: [],
    isDynamic: false,
    isInvalid: !tree || text.includes(GAP),
  };
  try {
    if (tree) walk(tree, (node) => addNode(script, node));
  } catch {
    // The tree is too deep for the stack.
    script.isInvalid = true;
  }
  return script;
}

/**
 * The indexes at which a command or a subcommand could start, after `operands` other operands.
 * A word after an option may or may not be its value, so both are tried, which needs no list of options.
 */
export function possibleStarts(args: Value[], operands = 0): number[] {
  const starts: number[] = [];
  let certain = 0;
  for (const [at, { text }] of args.entries()) {
    if (/^(?:[-+]|\w+=)/.test(text)) continue;
    starts.push(at);
    const mayBeValue = /^-(?!-$)[^=]+$/.test(args[at - 1]?.text ?? "");
    if (!mayBeValue && certain++ === operands) break;
  }
  return starts.slice(operands);
}
