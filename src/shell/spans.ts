// Finds a command's words and input together with their positions in the text, so that masks can replace them.
import {
  type Command,
  forEachChild,
  type Redirection,
  type SyntaxNode,
} from "unbash";
import { exactPattern } from "../input/catalogue.ts";
import { parseShell, stdoutFile, walk } from "./syntax.ts";

/** A word or a here-document as it is written, and the offset at which it starts. */
export interface Span {
  text: string;
  pos: number;
}

const WRAPPER = exactPattern("masks.wrappers");
/** These programs print their input, and run none of it. */
const PASSES_INPUT_ON = /^(?:cat|base64|tr)$/;
/** The parser reads text again for each substitution around it. This limits the total, in characters. */
const MAX_WORK = 5_000_000;

/** Walks the text's syntax tree, unless the positions in it cannot be trusted or it would take too long. */
export function walkText(text: string, visit: Parameters<typeof walk>[1]) {
  if (text.split(/[$<>]\(|\$\{/).length * text.length > MAX_WORK) return;
  try {
    const script = parseShell(text);
    // After an unclosed quote, commands would look like part of a value and could be masked.
    const hasOpenQuote = script?.errors?.some(({ message }) =>
      /quote/i.test(message),
    );
    if (script && !hasOpenQuote) walk(script, visit);
  } catch (error) {
    // The tree is too deep for the stack. The text is still searched by names and token shapes.
    if (!(error instanceof RangeError)) throw error;
  }
}

export function unquoted({ text, pos }: Span): Span {
  const isQuoted = /^(?:'[^']*'|"(?:[^"\\]|\\[\s\S])*")$/.test(text);
  return isQuoted ? { text: text.slice(1, -1), pos: pos + 1 } : { text, pos };
}

/** The word that names the program, after any wrappers such as `sudo -u root`. */
export function programWord({ name, args }: Command) {
  const words = name ? [name, ...args] : [];
  return words.find(
    (word, at) =>
      !WRAPPER.test(unquoted(word).text) && words[at - 1]?.text !== "-u",
  );
}

/** The program's name, without its folder or version, and its arguments. */
export function programAndArgs(command: Command): [string, Span[]] {
  const program = programWord(command);
  if (!program) return ["", []];
  return [
    unquoted(program).text.replace(/^(?:\/.*|.*\/\.?bin)\/|@.*$/g, ""),
    command.args.filter(({ pos }) => pos > program.pos).map(unquoted),
  ];
}

/** The text of any here-documents and here-strings. */
export function inlineInput(redirects: readonly Redirection[]): Span[] {
  return redirects.flatMap((redirect) => {
    if (redirect.type === "HereDoc") return redirect.body;
    const word = redirect.type === "HereString" && redirect.target;
    return word ? unquoted(word) : [];
  });
}

/** What the last command of a pipeline prints, as far as it is written out in the text. */
export function printedBy(pipeline: readonly SyntaxNode[]): Span[] {
  const spans: Span[][] = [];
  for (const node of pipeline.toReversed()) {
    if (node.type !== "Command") {
      forEachChild(node, (child) => void spans.push(printedInside(child)));
      break;
    }
    const [program, args] = programAndArgs(node);
    if (program === "echo" || program === "printf") {
      spans.push(
        args.filter(({ text }) => !/^(?:-\w+|%s(?:\\n)?)$/.test(text)),
      );
    }
    if (!PASSES_INPUT_ON.test(program)) break;
    spans.push(inlineInput(node.redirects));
  }
  return spans.flat();
}

function printedInside(node: SyntaxNode): Span[] {
  if (node.type === "Word" || node.type === "Function") return [];
  const pipeline = node.type === "Pipeline" ? node.commands : [node];
  const last = pipeline.at(-1);
  const isRedirected =
    last && "redirects" in last && stdoutFile(last.redirects);
  return isRedirected ? [] : printedBy(pipeline);
}
