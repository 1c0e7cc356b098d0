// Reads an argument as a command line, so that a pattern is tried on each command in it.
import { posix } from "node:path";
import type { Catalogue } from "../../../effects/catalogue/entry.ts";
import {
  commandsRunBy,
  isUnknownProgram,
} from "../../../effects/commands-run.ts";
import { GAP, isKnown, type Value } from "../../../shell/value.ts";
import { possibleStarts, readAsWritten } from "../../../shell/written.ts";
import { folded, LINE_BREAK } from "../../../text/glob.ts";
import { NO, UNREADABLE, UNSURE } from "../answer.ts";
import { Patterns } from "../pattern.ts";
import { hasParentSegment, MAX_PARSED, type Test, type Usage } from "./text.ts";

const LINE_BREAKS = new RegExp(LINE_BREAK, "g");
const MAX_SUBCOMMANDS = 2;
const MAX_STARTS = 8;
/** After most git subcommands come paths or branches, so the options matter: `git restore --staged x` is not `git restore x`. */
const TAKES_OPERANDS = /^git (?!(?:stash|remote|worktree|submodule)$)/;

const textsOf = (words: Value[]) => words.map(({ text }) => text);
const lineOf = (texts: string[]) =>
  texts.join(" ").replace(LINE_BREAKS, " ").replaceAll(GAP, "$_");

/** A command as it is written, and also with its braces expanded and each `..` resolved. */
function spellingsOf(words: Value[]): string[] {
  const expanded = words.flatMap((word, at) => (at > 0 && word.items) || word);
  const resolved = textsOf(expanded).map((text) =>
    hasParentSegment(text) ? posix.normalize(text) : text,
  );
  return [...new Set([lineOf(textsOf(words)), lineOf(resolved)])];
}

/** `kubectl -n prod delete pod` is also `kubectl delete pod`, whichever of its options take a value. */
function withoutLeadingOptions(words: Value[]): string[] {
  const found = [words];
  for (let depth = 1; depth <= MAX_SUBCOMMANDS; depth++) {
    for (const one of [...found]) {
      if (!/^[-+]/.test(one[depth]?.text ?? "")) continue;
      if (TAKES_OPERANDS.test(textsOf(one.slice(0, depth)).join(" "))) continue;
      const starts = possibleStarts(one.slice(depth)).slice(0, MAX_STARTS);
      found.push(...starts.map((at) => one.toSpliced(depth, at)));
    }
  }
  return found.slice(1).map((one) => lineOf(textsOf(one)));
}

function allSpellings(commands: Value[][]): string[] {
  const lines = commands.flatMap((words) => [
    ...spellingsOf(words),
    ...withoutLeadingOptions(words),
  ]);
  return [...new Set(lines)];
}

/** The text of a command up to its first expansion, if one of its arguments has one. */
function knownPrefix(words: Value[]): string[] {
  const at = words.findIndex((word) => word.isUnexpanded || !isKnown(word));
  if (at < 1) return [];
  const [known = ""] = words[at]?.text.split(/[$`{\0]/, 1) ?? [];
  return [folded(lineOf([...textsOf(words.slice(0, at)), known]))];
}

/** The commands that the line's own commands would start, such as the command behind `sudo`. */
function readNested({ text, script, catalogue }: Line) {
  const { written, resolved, hidesCommands } = commandsRunBy(
    text,
    script,
    catalogue,
  );
  return {
    written: [...allSpellings(written), ...script.redirects],
    resolved: allSpellings(resolved),
    prefixes: [...written, ...resolved].flatMap(knownPrefix),
    hidesCommands,
  };
}

function readLine(text: string, catalogue: Catalogue | undefined) {
  const script = readAsWritten(text);
  const names = script.commands.map(({ words }) => words[0]);
  // `"ls /x"` runs a file of that name, although it looks like `ls /x`.
  const isDisguised = names.some((name) => /\s/.test(name?.text ?? ""));

  return {
    text,
    script,
    catalogue,
    commands: script.commands.flatMap(({ words }) => spellingsOf(words)),
    /** The line does more than its commands show. */
    hasSideEffects:
      script.isDynamic || isDisguised || script.redirects.length > 0,
    isUnreadable: script.isInvalid || names.some(isUnknownProgram),
  };
}

type Line = ReturnType<typeof readLine>;

/** Several rules in a row ask about the same line, so the latest is cached. Allow rules do not need `nested`. */
let latest: (Line & { nested?: ReturnType<typeof readNested> }) | undefined;

/** `catalogue` has the policy's own programs and wrappers, if it describes any. */
export function compileShell(
  sources: string[],
  { allows, negate }: Usage,
  catalogue?: Catalogue,
): Test {
  const patterns = new Patterns(sources);
  // `negate` turns a list of what may run into a list of what may not, and the other way round.
  const listsForbidden = allows === negate;
  /** `git $VERB` could become `git push`. */
  const couldFit = (prefix: string) =>
    patterns.globs.some(({ head }) => head.startsWith(prefix));

  return (text) => {
    if (text.length > MAX_PARSED) return UNSURE;
    if (latest?.text !== text || latest.catalogue !== catalogue) {
      latest = readLine(text, catalogue);
    }
    let answer = patterns.testAll(latest.commands);
    if (latest.isUnreadable) answer |= UNREADABLE;
    if (latest.hasSideEffects && (allows || negate)) answer |= UNSURE;
    if (allows && !negate) return answer;

    latest.nested ??= readNested(latest);
    const { written, resolved, prefixes, hidesCommands } = latest.nested;
    answer |= patterns.test(text) | patterns.testAll(written);
    // A ban on `python *` also covers `python3`. A list of what may run is taken as it is written.
    if (listsForbidden) answer |= patterns.testAll(resolved);
    const isHidden =
      hidesCommands || (answer === NO && prefixes.some(couldFit));
    return isHidden ? answer | UNREADABLE : answer;
  };
}
