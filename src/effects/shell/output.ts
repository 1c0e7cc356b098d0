// What a command prints, for the few whose output other commands depend on.
import { posix } from "node:path";
import { isOption } from "../arguments.ts";
import { isSecretFile } from "../files.ts";
import { isWithin, rootOf } from "../place.ts";
import { foundBy } from "../readers/find.ts";
import type { Step } from "../step.ts";
import {
  ANYTHING,
  GAP,
  isKnown,
  joined,
  madeFrom,
  SOME_NAME,
  type Value,
} from "../value.ts";

/** These print names or numbers of their own making. */
const MAKES_UP = /^(?:date|seq|uuidgen|nproc|uname|expr|arch)$/;
/** These print names, ids or numbers that they find. */
const LISTS =
  /^(?:git|gh|ls|find|fd|wc|which|lsof|pgrep|whoami|hostname|id|go|docker|basename|rg|grep)$/;
/** These pass on some of what they are given. */
const FILTERS =
  /^(?:head|tail|sort|uniq|cut|grep|jq|tr|awk|sed|xargs|tee|cat)$/;
/** What these print is meant for `eval`, and only sets up a language's tools. */
const SETS_UP =
  /^(?:(?:rb|py|nod|go)env init|mise (?:activate|env)|fnm env|brew shellenv|opam env|conda shell\.\w+ hook)\b/;
const NAMES_BRANCH =
  /^git (?:branch --show-current|rev-parse --abbrev-ref HEAD|symbolic-ref --short HEAD)$/;

function printed(program: string, args: Value[]): Value | undefined {
  const start = args.findIndex(({ text }) => !/^-[neE]+$/.test(text));
  const words = start < 0 ? [] : args.slice(start);
  const all = joined(words);
  const text = all.text.replaceAll("\\n", "\n").replaceAll("\\t", "\t");
  const [format, ...values] = words;
  if (program === "printf" && /^%s(?:\\n)?$/.test(format?.text ?? "")) {
    return joined(values, format?.text === "%s" ? "" : "\n");
  }
  const isExact =
    !text.includes("\\") &&
    !all.isGlob &&
    (program === "echo" || !text.includes("%"));
  return isExact ? madeFrom(`${text}\n`, all) : undefined;
}

function temporary(step: Step, args: Value[]): Value {
  const template = args.findLast((arg) => !isOption(arg));
  const isInTemp = !template || args.some(({ text }) => /^-\w*t$/.test(text));
  const text = isInTemp
    ? `/tmp/tmp.${step.line.steps.length}`
    : `${template.text}${args.some(({ text }) => text === "-p") ? "/tmp" : ""}`;
  step.line.made.add(step.pathOf(text));
  return madeFrom(text, ...args);
}

function exactOutput(step: Step, words: Value[]): Value | undefined {
  const [{ text: program } = SOME_NAME, ...args] = words;
  const { spot, line, input } = step;
  const [first] = args;
  const only = args.length === 1 && first && isKnown(first) ? first : undefined;
  if (program === "echo" || program === "printf") return printed(program, args);
  if (program === "cat" && !first) return input;
  if (program === "cat" && only)
    return line.written.get(step.pathOf(only.text));
  if (program === "pwd") return { text: spot.cwd, isLocalData: true };
  if (program === "mktemp") return temporary(step, args);
  if (program === "dirname" && only)
    return madeFrom(posix.dirname(only.text), only);
  if (program === "basename" && only)
    return madeFrom(posix.basename(only.text), only);
  if (program === "realpath" && only)
    return madeFrom(step.pathOf(only.text), only);
  if (program === "which" && only) return madeFrom(only.text, only);
  if (MAKES_UP.test(program)) return madeFrom(GAP, ...args);
  const { text } = joined(words.slice(0, 5));
  if (SETS_UP.test(text)) return { text: "" };
  if (text === "go env GOPATH") return { text: "~/go" };
  if (text.startsWith("brew --prefix")) return { text: "/opt/homebrew" };
  if (NAMES_BRANCH.test(text) && spot.branch)
    return { text: spot.branch, isLocalData: true };
  const root = text === "git rev-parse --show-toplevel" && rootOf(line.around);
  return root && isWithin(spot.cwd, root) ? { text: root } : undefined;
}

/** A list of files is known by where they are, so that `xargs sed -i` can be placed. */
function pathsPrinted(
  program: string,
  args: Value[],
  input: Value | undefined,
) {
  if (program === "find") return joined(foundBy(args), "\n");
  const { text } = joined(args);
  if (input) {
    const picksLines =
      /^(?:head|tail|sort|uniq|grep)$/.test(program) &&
      !/(?:^| )-\w*[cnoHbr]/.test(text);
    return picksLines && input.isGlob && !/env/.test(text) ? input : undefined;
  }
  const listsFiles =
    program === "git"
      ? /^ls-files|--name-only|^grep.* -\w*l/.test(text)
      : /^(?:grep|rg)$/.test(program) && /(?:^| )-\w*l/.test(text);
  const staysHere = !args.some(
    (arg) => arg.isWild || /^[/~]|^\.\.|env|secret|key|pem/i.test(arg.text),
  );
  return listsFiles && staysHere
    ? { text: `./*${GAP}`, isGlob: true, isLocalData: true }
    : undefined;
}

export function outputOf(step: Step, words: Value[]): Value {
  const exact = exactOutput(step, words);
  if (exact) return exact;
  const [{ text: program } = SOME_NAME, ...args] = words;
  const { input } = step;
  const paths = pathsPrinted(program, args, input);
  if (paths) return paths;
  const isFilter = input && FILTERS.test(program);
  const isWild = isFilter
    ? input.isWild || isKnown(input)
    : !LISTS.test(program);
  const isFinder = /^(?:find|fd|ls|echo|printf|git|locate)$/.test(program);
  const isLeftOut = (at: number) =>
    args
      .slice(Math.max(at - 2, 0), at)
      .some(({ text }) => /^(?:!|-not)$/.test(text));
  const namesSecret =
    input?.namesSecret ||
    (isFinder &&
      args.some(
        (arg, at) =>
          /[./_]/.test(arg.text) &&
          !isOption(arg) &&
          !isLeftOut(at) &&
          isSecretFile(step, { ...arg, isGlob: true }),
      )) ||
    (isFilter && /\.env\b/.test(joined([input, ...args]).text));
  return { ...ANYTHING, isWild, namesSecret, isOwnProcess: program === "jobs" };
}
