import type { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { reads, writes } from "../files.ts";

/** A string, or a regular expression where one may start. */
const LITERAL =
  /"(?:[^"\\\n]|\\.){0,2000}"|(?<=(?:^|[(,~!&|{};\n])\s{0,8})\/(?:[^/\\\n]|\\.){1,500}\//g;
const RUNS = /\bsystem\b|(?<!\|)\|(?!\|)|@\w|^\0+$/;
const REDIRECT =
  /\bprintf?\b[^;{}\n>]{0,500}>>?\s*("\d+"(?=\s*(?:[;}\n]|$)))?/g;

export function awk(command: Command, args: Arguments): void {
  const files = [...args.operands];
  const program = args.has("--file") ? undefined : files.shift();
  const isInPlace = args.has("--include");
  for (const file of files) (isInPlace ? writes : reads)(command, file);
  if (!program) return;

  // Replace each literal by its index, so that its content is not taken for code.
  const literals: string[] = [];
  const code = program.text.replace(
    LITERAL,
    (found) => `"${literals.push(found.slice(1, -1)) - 1}"`,
  );
  const literalAt = (placeholder: string) => ({
    text: literals[Number(placeholder.slice(1, -1))] ?? "",
  });
  if (RUNS.test(code))
    command.unreadable("Runs an awk program that starts other programs");
  if (/\bENVIRON\b/.test(code))
    command.add("secret", "Reads the environment, which may hold credentials");
  for (const [, file = ""] of code.matchAll(
    /\bgetline\b[^;<]{0,40}<\s*("\d+")/g,
  ))
    reads(command, literalAt(file));
  // Inside parentheses, `>` is a comparison and not a redirect.
  for (const [, file] of code.replace(/\([^()]*\)/g, "").matchAll(REDIRECT)) {
    if (file) writes(command, literalAt(file));
    else command.unreadable("Writes to a path that is only known when it runs");
  }
}
