import { ANYTHING, derived, type Value } from "../../../shell/value.ts";
import type { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { reads, rememberContent, writes } from "../files.ts";

/** Addresses that are numbers, and the commands that touch only the text. */
const PLAIN = /[\s\d\0,$~+!;{}pPdDnNgGhHxlqQzF=IM]/;

/** Where the text that starts at `from` ends with an unescaped `delimiter`. */
function endOf(
  script: string,
  from: number,
  delimiter: string,
  hasBrackets: boolean,
): number {
  let isInBrackets = false;
  for (let at = from; at < script.length; at++) {
    const character = script[at];
    if (character === delimiter && !isInBrackets) return at + 1;
    if (character === "\\" && !isInBrackets) at++;
    else if (character === "[") isInBrackets = hasBrackets;
    else if (character === "]") isInBrackets = false;
  }
  return Number.POSITIVE_INFINITY;
}

/** Judges the files that a sed script reads and writes. Returns false if it runs a program or cannot be parsed. */
function judgeScript(command: Command, source: Value): boolean {
  const script = source.text;
  let at = 0;
  const upTo = (end: RegExp) => {
    const start = at;
    while (at < script.length && !end.test(script.charAt(at))) at++;
    return derived(script.slice(start, at).trim(), source);
  };
  while (at < script.length) {
    const letter = script.charAt(at++);
    if (PLAIN.test(letter)) continue;
    if (letter === "/") at = endOf(script, at, "/", true);
    else if (letter === "\\")
      at = endOf(script, at + 1, script.charAt(at), true);
    else if (letter === "s" || letter === "y") {
      const delimiter = script.charAt(at);
      const replacement = endOf(script, at + 1, delimiter, letter === "s");
      at = endOf(script, replacement, delimiter, false);
      upTo(/[^gpiImM\d]/);
    } else if ("aic#".includes(letter))
      at = Math.min(endOf(script, at, "\n", false), script.length);
    else if (":btT".includes(letter)) upTo(/[;\n}]/);
    else if ("wW".includes(letter)) writes(command, upTo(/\n/));
    else if ("rR".includes(letter)) reads(command, upTo(/\n/));
    else return false;
  }
  return at === script.length && !(source.isArbitrary && /^\0*$/.test(script));
}

export function sed(command: Command, args: Arguments): void {
  const isInPlace = args.has("--in-place");
  const given = args.valuesOf("--expression");
  // On macOS, -i takes the suffix of a backup as a word of its own.
  const hasSuffix =
    isInPlace &&
    /^(?:\.\w+)?$/.test(args.operands[0]?.text ?? "-") &&
    args.operands.length > 1;
  const operands = args.operands.slice(hasSuffix ? 1 : 0);
  const scripts = given.length > 0 ? given : operands.splice(0, 1);
  if (!scripts.every((script) => judgeScript(command, script))) {
    command.unreadable("Runs a sed script that may start other programs");
  }
  for (const file of operands) {
    (isInPlace ? writes : reads)(command, file);
    if (isInPlace && command.contentOf(file.text))
      rememberContent(command, file, ANYTHING);
  }
}
