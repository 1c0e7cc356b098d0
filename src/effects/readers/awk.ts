import { type Arguments, hasOption } from "../arguments.ts";
import { reads, writes } from "../files.ts";
import type { Step } from "../step.ts";

/** A string, or a regular expression where one may start. */
const LITERAL =
  /"(?:[^"\\\n]|\\.){0,2000}"|(?<=(?:^|[(,~!&|{};\n])\s{0,8})\/(?:[^/\\\n]|\\.){1,500}\//g;
const RUNS = /\bsystem\b|(?<!\|)\|(?!\|)|@\w|^\0+$/;
const REDIRECT =
  /\bprintf?\b[^;{}\n>]{0,500}>>?\s*("\d+"(?=\s*(?:[;}\n]|$)))?/g;

export function awk(step: Step, args: Arguments): void {
  const files = [...args.operands];
  const program = hasOption(args, "--file") ? undefined : files.shift();
  const isInPlace = hasOption(args, "--include");
  for (const file of files) (isInPlace ? writes : reads)(step, file);
  if (!program) return;

  const literals: string[] = [];
  const code = program.text.replace(
    LITERAL,
    (found) => `"${literals.push(found.slice(1, -1)) - 1}"`,
  );
  const literalAt = (mark: string) => ({
    text: literals[Number(mark.slice(1, -1))] ?? "",
  });
  if (RUNS.test(code))
    step.cannotRead("Runs an awk program that starts other programs");
  if (/\bENVIRON\b/.test(code))
    step.add("secret", "Reads the environment, which may hold credentials");
  for (const [, file = ""] of code.matchAll(
    /\bgetline\b[^;<]{0,40}<\s*("\d+")/g,
  ))
    reads(step, literalAt(file));
  // Inside brackets, > compares.
  for (const [, file] of code.replace(/\([^()]*\)/g, "").matchAll(REDIRECT)) {
    if (file) writes(step, literalAt(file));
    else step.cannotRead("Writes to a path that is only known when it runs");
  }
}
