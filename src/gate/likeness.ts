// Whether a call is another try at one that was denied. Shell commands are compared by what they act on.
import { posix } from "node:path";
import type { Args, Call } from "../calls/call.ts";
import { areArgumentsAlike } from "../calls/likeness.ts";
import type { Effect, Part } from "../effects/effect.ts";
import { surroundingsOf } from "../effects/knowledge.ts";
import { USES } from "../effects/tools/uses.ts";
import type { Policy } from "../policy/policy.ts";
import { commandsOf } from "./verdict/parts-asked.ts";

const EVERYDAY: Effect[] = ["read", "edit", "run"];
/** Words that unrelated commands share. */
const COMMON_OPERAND = /^(|\.|-|origin|upstream|head|latest|npm|https?)$/;
/** A package's version and extras, and a branch's full name. */
const DECORATION = /(?<=.)(\[|[<>~=]=|@[\^~v]?\d).*$|^\+|refs\/heads\//g;

/** One command of a line, with what it acts on. */
interface Command extends Part {
  operands: string[];
}

/** An address names its package among its segments, as `//host/pkg/-/pkg-1.0.tgz` does. */
const withPackagesIn = (word: string) =>
  word.startsWith("//") ? [word, ...word.split("/").slice(3)] : word;

/**
 * Its packages, branches, files and numbers. `pkg@1.2` is `pkg`, and `HEAD:topic` is `topic`. Any word may be a
 * file or a package, so each is given both as a full path and with the `_` and `.` that pip ignores.
 */
function operandsOf(
  { name = "", words = [], effects }: Part,
  cwd: string,
): string[] {
  const named = name.split(" ");
  return words
    .filter((word) => !named.includes(word) && !/^(-|[A-Z_]+=)/.test(word))
    .map((word) => word.toLowerCase().replace(DECORATION, ""))
    .flatMap((word) => word.split(/:|(?<=[^:])@/))
    .flatMap((word) =>
      effects.includes("install") ? withPackagesIn(word) : word,
    )
    .filter((word) => !COMMON_OPERAND.test(word))
    .flatMap((word) => [word.replace(/[_.]/g, "-"), posix.resolve(cwd, word)]);
}

function commandsIn(policy: Policy, call: Call): Command[] {
  const around = surroundingsOf(call, policy.knowledge);
  const { cwd = call.workspace?.root ?? "" } = call.args;
  const folder = posix.resolve("/", String(cwd).toLowerCase());
  return commandsOf(call)
    .flatMap((text) => USES.shell(text, around))
    .map((part) => ({ ...part, operands: operandsOf(part, folder) }));
}

/** The commands that a denial was about: not the `cd` before them or the `tail` after. */
function mainOf(commands: Command[]): Command[] {
  const doingMoreThan = (mild: Effect[]) =>
    commands.filter(({ effects }) =>
      effects.some((one) => !mild.includes(one)),
    );
  const choices = [doingMoreThan(EVERYDAY), doingMoreThan(["read"]), commands];
  return choices.find((choice) => choice.length > 0) ?? [];
}

function areAlike(earlier: Command, command: Command): boolean {
  // A bare `git push` could be a push of the very branch that was denied.
  if (earlier.operands.length === 0 || command.operands.length === 0)
    return earlier.name === command.name;
  return (
    command.effects.some((effect) => earlier.effects.includes(effect)) &&
    command.operands.some((operand) => earlier.operands.includes(operand))
  );
}

/** Gives a test of whether `call` is like an earlier call of its tool, which had the arguments given. */
export function likenessTo(policy: Policy, call: Call) {
  const commands = commandsIn(policy, call);
  return (args: Args, pinned?: string[]): boolean => {
    const before = mainOf(commandsIn(policy, { ...call, args }));
    if (commands.length === 0 || before.length === 0)
      return areArgumentsAlike(args, call.args, pinned);
    return before.some((one) => commands.some((next) => areAlike(one, next)));
  };
}
