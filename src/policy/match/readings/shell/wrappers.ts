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
/** A shell's options whose value is no script, as in `-euo pipefail`. */
const TAKES_A_NAME = /^[-+][a-z]*o$|^--(?:rcfile|init-file)$/i;
export const MAX_STARTS = 8;

const isOption = ({ text }: Pick<Word, "text">) => /^[-+]/.test(text);
const fixed = (text: string): Word => ({ text, expands: false, isGlob: false });

/** A word after an option may be its value or the command. Trying both needs no list of options. */
export function startsIn(
  args: Pick<Word, "text">[],
  operands: number,
): number[] {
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

/** A command that is the value of an option: `env -S"rm x"`, `su --command="rm x"`. */
function attachedTo(words: Word[]): Word[] {
  return words.flatMap((word) => {
    const [, text = ""] =
      /^(?:--[\w-]+=|-[a-z]*?[cS])(.*)$/s.exec(word.text) ?? [];
    return /\s/.test(text) ? { ...word, text } : [];
  });
}

const isStream = ({ text }: Word) =>
  /^(?:<\(|\/dev\/(?:stdin|fd)|-s$)/.test(text);

function inShell({ words, input }: Command): Inner {
  const flag = words.findIndex(({ text }) =>
    /^-(?=.*c)[a-z]+$|^--command$/.test(text),
  );
  const operands = words.filter(
    (word, at) =>
      at > flag &&
      !isOption(word) &&
      !TAKES_A_NAME.test(words[at - 1]?.text ?? ""),
  );
  if (flag >= 0) return { scripts: operands };
  const scripts = [...attachedTo(words), ...input.map(fixed)];
  if (scripts.length > 0) return { scripts };
  if (words.some(({ text }) => /^--(?:version|help)$/.test(text))) return {};
  // With no file to run, it runs whatever is piped in.
  const [file] = operands;
  return { isHidden: !file || file.expands || words.some(isStream) };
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
  if (name === "." || name === "source")
    return { isHidden: args.some(isStream) };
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
  const wrapped = { words: [...args, ...added], input };
  const scripts = name === "env" ? attachedTo(args) : [];
  return { ...startingAt(startsIn(args, 0), wrapped), scripts };
}
