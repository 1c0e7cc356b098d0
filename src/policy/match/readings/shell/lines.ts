import { posix } from "node:path";
import { LINE_BREAK } from "../../../../text/glob.ts";
import { climbs } from "../text.ts";
import { type Command, parseScript, type Word } from "./script.ts";
import { innerOf, MAX_STARTS, startsIn } from "./wrappers.ts";

/** What a command line would run, as text that patterns can be tried on. */
export interface Lines {
  /** Its simple commands. */
  plain: string[];
  /** What those run in their turn, and its redirects. */
  behind: string[];
  /** For each command with an expansion in it, the text before that. */
  beginnings: string[];
  hasEffects: boolean;
  isUnreadable: boolean;
  /** The same, of something behind its commands. */
  hidesMore: boolean;
}

const LINE_BREAKS = new RegExp(LINE_BREAK, "g");
/** Wrappers can nest without end, so looking past them stops at this many times the text. */
const EFFORT = 16;

const MAX_SUBCOMMANDS = 2;
/** What follows is a path or a branch, and its options count: `git restore --staged x` is no `git restore x`. */
const TAKES_OPERANDS = /^git (?!(?:stash|remote|worktree|submodule)$)/;

const lineOf = (words: string[]) => words.join(" ").replace(LINE_BREAKS, " ");

/** As written, and as it is once braces are spread and each `..` is followed. */
function linesOf({ words }: Command): string[] {
  const written = lineOf(words.map(({ text }) => text));
  const resolved = lineOf(
    words
      .flatMap(({ text, spread }, at) => (at > 0 && spread) || text)
      .map((one) => (climbs(one) ? posix.normalize(one) : one)),
  );
  return resolved === written ? [written] : [written, resolved];
}

/** `kubectl -n prod delete pod` is `kubectl delete pod`, whichever of its options take a value. */
function withoutEarlyOptions({ words }: Command): string[] {
  const texts = words.map(({ text }) => text);
  let found = [texts];
  for (let depth = 1; depth <= MAX_SUBCOMMANDS; depth++) {
    const shorter = found.flatMap((one) => {
      if (!/^[-+]/.test(one[depth] ?? "")) return [];
      if (TAKES_OPERANDS.test(one.slice(0, depth).join(" "))) return [];
      const starts = startsIn(
        one.slice(depth).map((text) => ({ text })),
        0,
      );
      return starts.slice(0, MAX_STARTS).map((at) => one.toSpliced(depth, at));
    });
    found = [...found, ...shorter];
  }
  return found.slice(1).map(lineOf);
}

function beginningOf({ words }: Command): string[] {
  const at = words.findIndex((word) => word.expands);
  if (at < 1) return [];
  const [known = ""] = words[at]?.text.split(/[$`{]/, 1) ?? [];
  return [lineOf([...words.slice(0, at).map(({ text }) => text), known])];
}

const isUnknown = (name?: Word) => Boolean(name?.expands || name?.isGlob);

function lookBehind(commands: Command[], lines: Lines, effort: number): void {
  const queue = [...commands];
  let left = effort;
  for (const command of queue) {
    lines.beginnings.push(...beginningOf(command));
    lines.behind.push(...withoutEarlyOptions(command));
    const { commands: inner = [], scripts = [], isHidden } = innerOf(command);
    if (isHidden) lines.hidesMore = true;
    const parsed = scripts.map((word) => {
      const script = parseScript(word.text);
      if (script.isBroken || word.expands) lines.hidesMore = true;
      left -= word.text.length;
      return script.commands;
    });
    for (const next of inner.concat(parsed.flat())) {
      if (isUnknown(next.words[0])) lines.hidesMore = true;
      const found = linesOf(next);
      lines.behind.push(...found);
      left -= found.join().length;
      queue.push(next);
    }
    if (left >= 0) continue;
    lines.hidesMore = true;
    return;
  }
}

function read(text: string): Lines {
  const { commands, redirects, hasEffects, isBroken } = parseScript(text);
  const names = commands.map(({ words }) => words[0]);
  // `"ls /x"` runs a file by that name, although it reads like `ls /x`.
  const isDisguised = names.some((name) => /\s/.test(name?.text ?? ""));
  const lines: Lines = {
    plain: commands.flatMap(linesOf),
    behind: redirects,
    beginnings: [],
    hasEffects: hasEffects || isDisguised || redirects.length > 0,
    isUnreadable: isBroken || names.some(isUnknown),
    hidesMore: false,
  };
  lookBehind(commands, lines, EFFORT * text.length);
  return lines;
}

let latest: { text: string; lines: Lines } | undefined;

/** Rule after rule asks about the same command, so the latest is kept. */
export function readLines(text: string): Lines {
  if (latest?.text !== text) latest = { text, lines: read(text) };
  return latest.lines;
}
