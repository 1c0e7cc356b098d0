// Parses Bash, and answers questions about its syntax tree.
import {
  forEachChild,
  type ParsedScript,
  parse,
  type Redirection,
  type SyntaxNode,
} from "unbash";

/** How many of the earlier commands of a pipeline a visitor is given. */
const MAX_UPSTREAM = 4;

/** Returns undefined if the text nests too deeply for the stack. */
export function parseShell(text: string): ParsedScript | undefined {
  try {
    return parse(text);
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

interface PipePosition {
  /** The commands before this one in its pipeline. */
  upstream: readonly SyntaxNode[];
  /** Its output goes into a pipe. */
  isPiped: boolean;
}

/** Calls `visit` on every node, parents first. If it returns false, that node's children are skipped. */
export function walk(
  node: SyntaxNode,
  visit: (node: SyntaxNode, position: PipePosition) => boolean | undefined,
  position: PipePosition = { upstream: [], isPiped: false },
): void {
  if (visit(node, position) === false) return;
  const { isPiped } = position;
  if (node.type !== "Pipeline") {
    forEachChild(node, (child) =>
      walk(child, visit, { upstream: [], isPiped }),
    );
    return;
  }
  for (const [at, command] of node.commands.entries()) {
    walk(command, visit, {
      upstream: node.commands.slice(Math.max(0, at - MAX_UPSTREAM), at),
      isPiped: isPiped || at < node.commands.length - 1,
    });
  }
}

/** Whether a redirect such as `2>&1` only copies or closes a file descriptor. */
export function copiesDescriptor(operator: string, target: string): boolean {
  return operator.endsWith("&") && /^(?:\d+-?|-)$/.test(target);
}

export function redirectsStdout({ operator, descriptor }: Redirection) {
  const isOther =
    descriptor?.type === "FileDescriptor" && descriptor.value !== 1;
  return operator.includes(">") && !isOther;
}

/** The file that receives standard output. With several redirects, the last one wins. */
export function stdoutFile(redirects: readonly Redirection[]) {
  const last = redirects.findLast(redirectsStdout);
  return last?.type === "Redirect" ? last.target?.value : undefined;
}
