// What masks need to know of a shell's syntax.
import {
  type Command,
  forEachChild,
  parse,
  type Redirection,
  type SyntaxNode,
} from "unbash";

/** A word or a here-document as it is written, and where it starts. */
export interface Piece {
  text: string;
  pos: number;
}

/** Words that may stand before a program without changing what it does with its arguments. */
const WRAPPER =
  /^(?:sudo|doas|env|nohup|nice|xargs|time|timeout|\d+s?|command|npx|bunx|pnpm|yarn|npm|dlx|exec|-\w|--[\w-]*|\w+=.*)$/;
/** Programs that hand on what they are given, and run none of it. */
const PASSES_ON = /^(?:cat|base64|tr)$/;
/** The parser reads a text once more for each substitution that it is nested in. In characters. */
const MOST_WORK = 5_000_000;

/** Calls `visit` with the text's syntax tree, unless it cannot be read safely. */
export function readScript(
  text: string,
  visit: (tree: SyntaxNode) => void,
): void {
  if (text.split(/[$<>]\(|\$\{/).length * text.length > MOST_WORK) return;
  try {
    const script = parse(text);
    // After a quote that is never closed, commands would pass for part of a value.
    if (!script.errors?.some(({ message }) => /quote/i.test(message)))
      visit(script);
  } catch (error) {
    // Text that nests too deeply for the stack is still searched by names and shapes.
    if (!(error instanceof RangeError)) throw error;
  }
}

export function unquoted({ text, pos }: Piece): Piece {
  const isQuoted = /^(?:'[^']*'|"(?:[^"\\]|\\[\s\S])*")$/.test(text);
  return isQuoted ? { text: text.slice(1, -1), pos: pos + 1 } : { text, pos };
}

/** The word that names the program. */
export function programOf({ name, args }: Command) {
  const words = name ? [name, ...args] : [];
  return words.find(
    (word, at) =>
      !WRAPPER.test(unquoted(word).text) && words[at - 1]?.text !== "-u",
  );
}

/** The program's name, and its arguments. */
export function wordsOf(command: Command): [string, Piece[]] {
  const program = programOf(command);
  if (!program) return ["", []];
  return [
    unquoted(program).text.replace(/^(?:\/.*|.*\/\.?bin)\/|@.*$/g, ""),
    command.args.filter(({ pos }) => pos > program.pos).map(unquoted),
  ];
}

export function inputsOf(redirects: readonly Redirection[]): Piece[] {
  return redirects.flatMap((redirect) => {
    if (redirect.type === "HereDoc") return redirect.body;
    const word = redirect.type === "HereString" && redirect.target;
    return word ? unquoted(word) : [];
  });
}

/** The file that gets the standard output. Of several, the last does. */
export function outputOf(
  redirects: readonly Redirection[],
): string | undefined {
  const last = redirects.findLast(
    (one) =>
      one.operator.includes(">") &&
      (one.descriptor?.type !== "FileDescriptor" || one.descriptor.value === 1),
  );
  return last?.type === "Redirect" ? last.target?.value : undefined;
}

/** The texts that the last of these commands prints, where they are written out in the line. */
export function printedBy(pipeline: readonly SyntaxNode[]): Piece[] {
  const pieces: Piece[][] = [];
  for (const node of pipeline.toReversed()) {
    if (node.type !== "Command") {
      forEachChild(node, (child) => void pieces.push(printedInside(child)));
      break;
    }
    const [program, words] = wordsOf(node);
    if (program === "echo" || program === "printf") {
      pieces.push(
        words.filter(({ text }) => !/^(?:-\w+|%s(?:\\n)?)$/.test(text)),
      );
    }
    if (!PASSES_ON.test(program)) break;
    pieces.push(inputsOf(node.redirects));
  }
  return pieces.flat();
}

function printedInside(node: SyntaxNode): Piece[] {
  const last = node.type === "Pipeline" ? node.commands.at(-1) : node;
  if (last && "redirects" in last && outputOf(last.redirects)) return [];
  if (node.type === "Pipeline") return printedBy(node.commands);
  return node.type === "Word" || node.type === "Function"
    ? []
    : printedBy([node]);
}
