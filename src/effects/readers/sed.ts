import { type Arguments, hasOption, valuesOf } from "../arguments.ts";
import { reads, remember, writes } from "../files.ts";
import type { Step } from "../step.ts";
import { ANYTHING, madeFrom, type Value } from "../value.ts";

/** Addresses that are numbers, and the commands that touch only the text. */
const PLAIN = /[\s\d\0,$~+!;{}pPdDnNgGhHxlqQzF=IM]/;

/** Where the text that starts at `from` ends with an unescaped `mark`. */
function endOf(
  script: string,
  from: number,
  mark: string,
  hasBrackets: boolean,
): number {
  let isInBrackets = false;
  for (let at = from; at < script.length; at++) {
    const character = script[at];
    if (character === mark && !isInBrackets) return at + 1;
    if (character === "\\" && !isInBrackets) at++;
    else if (character === "[") isInBrackets = hasBrackets;
    else if (character === "]") isInBrackets = false;
  }
  return Number.POSITIVE_INFINITY;
}

/** False if it runs a program, or cannot be followed. */
function follow(step: Step, source: Value): boolean {
  const script = source.text;
  let at = 0;
  const upTo = (end: RegExp) => {
    const start = at;
    while (at < script.length && !end.test(script.charAt(at))) at++;
    return madeFrom(script.slice(start, at).trim(), source);
  };
  while (at < script.length) {
    const command = script.charAt(at++);
    if (PLAIN.test(command)) continue;
    if (command === "/") at = endOf(script, at, "/", true);
    else if (command === "\\")
      at = endOf(script, at + 1, script.charAt(at), true);
    else if (command === "s" || command === "y") {
      const mark = script.charAt(at);
      at = endOf(
        script,
        endOf(script, at + 1, mark, command === "s"),
        mark,
        false,
      );
      upTo(/[^gpiImM\d]/);
    } else if ("aic#".includes(command))
      at = Math.min(endOf(script, at, "\n", false), script.length);
    else if (":btT".includes(command)) upTo(/[;\n}]/);
    else if ("wW".includes(command)) writes(step, upTo(/\n/));
    else if ("rR".includes(command)) reads(step, upTo(/\n/));
    else return false;
  }
  return at === script.length && !(source.isWild && /^\0*$/.test(script));
}

export function sed(step: Step, args: Arguments): void {
  const isInPlace = hasOption(args, "--in-place");
  const given = valuesOf(args, "--expression");
  // On macOS, -i takes the suffix of a backup as a word of its own.
  const hasSuffix =
    isInPlace &&
    /^(?:\.\w+)?$/.test(args.operands[0]?.text ?? "-") &&
    args.operands.length > 1;
  const operands = args.operands.slice(hasSuffix ? 1 : 0);
  const scripts = given.length > 0 ? given : operands.splice(0, 1);
  if (!scripts.every((script) => follow(step, script))) {
    step.cannotRead("Runs a sed script that may start other programs");
  }
  for (const file of operands) {
    (isInPlace ? writes : reads)(step, file);
    if (isInPlace && step.line.written.has(step.pathOf(file.text)))
      remember(step, file, ANYTHING);
  }
}
