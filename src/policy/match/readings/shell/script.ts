import {
  type CommandArgument,
  type Command as CommandNode,
  forEachChild,
  parse,
  type Redirect,
  type SyntaxNode,
  type Word as WordNode,
  type WordPart,
} from "unbash";

export interface Word {
  /** Unquoted, with any expansion left as written. */
  text: string;
  /** Only the shell knows what it will become. */
  expands: boolean;
  isGlob: boolean;
  /** The words that its braces make: `a.{ts,js}`. */
  spread?: string[];
}

export interface Command {
  words: Word[];
  /** The text of its here-documents and here-strings. */
  input: string[];
}

export interface Script {
  commands: Command[];
  /** Each redirect to or from a file, such as `> notes.txt`. */
  redirects: string[];
  /** It can change what its commands mean, or run data as code. */
  hasEffects: boolean;
  isBroken: boolean;
}

const FIXED = ["Literal", "SingleQuoted", "AnsiCQuoted", "Glob"];
/** Such a variable of a loop cannot be one that programs obey, like PATH or http_proxy. */
const HARMLESS_VARIABLE = /^(?!path$)[a-z][a-z\d]*$/;

/** One short list or run of numbers. More could make words without end. */
const PLAIN_BRACES =
  /^(?=.{0,256}$)([^{}]*)\{([^{}]*,[^{}]*|\d+\.\.\d+)\}([^{}]*)$/;

const hasBraces = ({ parts = [] }: WordNode) =>
  parts.some(({ type }) => type === "BraceExpansion");

function spreadOf(node: WordNode): string[] | undefined {
  const [, before, list, after] =
    (hasBraces(node) && PLAIN_BRACES.exec(node.value)) || [];
  return list
    ?.split(",")
    .map((one) => before + one.replace(/["'\\]/g, "") + after);
}

function expands(part: WordPart): boolean {
  if (part.type === "DoubleQuoted") return part.parts.some(expands);
  return !FIXED.includes(part.type);
}

function wordOf(node: CommandArgument): Word {
  if (node.type === "Assignment") {
    return { text: node.text, expands: false, isGlob: false };
  }
  const { value, parts = [] } = node;
  const isGlob = parts.some(({ type }) => type === "Glob");
  return {
    text: value,
    expands: parts.some(expands),
    isGlob,
    spread: spreadOf(node),
  };
}

function commandOf({ name, args, redirects }: CommandNode): Command[] {
  if (!name) return [];
  const input = redirects.flatMap((redirect) => {
    if (redirect.type === "HereDoc") return redirect.body.text;
    return redirect.type === "HereString" ? (redirect.target?.value ?? "") : [];
  });
  return [{ words: [name, ...args].map(wordOf), input }];
}

function touchesFile({ operator, target }: Redirect): boolean {
  const place = target?.value ?? "";
  const isDescriptor = operator.endsWith("&") && /^(?:\d+-?|-)$/.test(place);
  return !isDescriptor && place !== "/dev/null";
}

/** Some of these set variables or make up words. Bash also runs `$(…)` in any text that it takes as a sum or a name. */
function hasEffect(node: SyntaxNode): boolean {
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

/** Every simple command in the text, wherever it is nested. */
export function parseScript(text: string): Script {
  const script: Script = {
    commands: [],
    redirects: [],
    hasEffects: false,
    isBroken: text.includes("\0"),
  };
  const visit = (node: SyntaxNode) => {
    if (node.type === "Script" && node.errors?.length) script.isBroken = true;
    if ("script" in node && !node.script) script.isBroken = true;
    if (node.type === "Command") script.commands.push(...commandOf(node));
    if (node.type === "Redirect" && touchesFile(node)) {
      script.redirects.push(`${node.operator} ${node.target?.value}`);
    }
    if (hasEffect(node)) script.hasEffects = true;
    forEachChild(node, visit);
  };
  try {
    visit(parse(text));
  } catch {
    script.isBroken = true;
  }
  return script;
}
