import type { Command, Word } from "./script.ts";

/** What a command runs in its turn: other commands, shell text, or something that cannot be seen. */
export interface Inner {
  commands?: Command[];
  scripts?: Word[];
  isHidden?: boolean;
}

const WRAPPERS =
  /^(?:sudo|doas|env|command|builtin|exec|nohup|nice|ionice|time|stdbuf|setsid|busybox|caffeinate|xargs)$/;
/** These take one word of their own, such as a time, before the command. */
const WITH_OPERAND = /^(?:timeout|chroot|flock|taskset)$/;
const SHELLS = /^(?:(?:ba|z|da|k|a|fi)?sh|su)$/;
const FIND_ACTION = /^-(?:exec|ok)(?:dir)?$/;
const MAX_STARTS = 8;

const isOption = ({ text }: Word) => /^[-+]/.test(text);
const fixed = (text: string): Word => ({ text, expands: false, isGlob: false });

/** A word after an option may be its value or the command. Trying both needs no list of options. */
function startsIn(args: Word[], operands: number): number[] {
  const starts: number[] = [];
  let certain = 0;
  for (const [at, word] of args.entries()) {
    if (isOption(word) || /^\w+=/.test(word.text)) continue;
    starts.push(at);
    const mayBeValue = /^-(?!-$)[^=]+$/.test(args[at - 1]?.text ?? "");
    if (!mayBeValue && certain++ === operands) break;
  }
  return starts.slice(operands);
}

function startingAt(starts: number[], { words, input }: Command): Inner {
  const commands = starts
    .slice(0, MAX_STARTS)
    .map((at) => ({ words: words.slice(at), input }));
  return { commands, isHidden: starts.length > MAX_STARTS };
}

function inShell({ words, input }: Command): Inner {
  const flag = words.findIndex(({ text }) => /^-[a-z]*c[a-z]*$/i.test(text));
  const operands = words.slice(flag + 1).filter((word) => !isOption(word));
  if (flag >= 0) return { scripts: operands };
  if (input.length > 0) return { scripts: input.map(fixed) };
  // With no file to run, it runs whatever is piped in.
  const isPiped = words.every((word) => /^-(?:[a-z]*)$/.test(word.text));
  const reads = words.some(({ text }) => /^(?:-s|\/dev\/stdin)$/.test(text));
  return { isHidden: isPiped || reads || operands[0]?.expands };
}

function asText(words: Word[]): Word {
  const text = words.map((word) => word.text).join(" ");
  return { ...fixed(text), expands: words.some((word) => word.expands) };
}

export function innerOf({ words, input }: Command): Inner {
  const [first = fixed(""), ...args] = words;
  const name = first.text.toLowerCase();
  const rest = { words: args, input };
  if (name.includes("/")) {
    const program = fixed(first.text.slice(name.lastIndexOf("/") + 1));
    return { commands: [{ words: [program, ...args], input }] };
  }
  if (SHELLS.test(name)) return inShell(rest);
  if (name === "eval") return { scripts: [asText(args)] };
  if (name === "trap")
    return { scripts: args.filter((a) => !isOption(a)).slice(0, 1) };
  if (name === "watch") {
    const { commands = [], isHidden } = startingAt(startsIn(args, 0), rest);
    return { scripts: commands.map((one) => asText(one.words)), isHidden };
  }
  if (name === "find") {
    const actions = [...args.keys()].filter((at) =>
      FIND_ACTION.test(args[at - 1]?.text ?? ""),
    );
    return startingAt(actions, rest);
  }
  if (WITH_OPERAND.test(name)) return startingAt(startsIn(args, 1), rest);
  const onlyLooksUp = name === "command" && /^-v$/i.test(args[0]?.text ?? "");
  if (!WRAPPERS.test(name) || onlyLooksUp) return {};
  const added = name === "xargs" ? [{ ...fixed("$@"), expands: true }] : [];
  return startingAt(startsIn(args, 0), { words: [...args, ...added], input });
}
