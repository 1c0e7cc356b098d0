import { searchPattern } from "../../input/catalogue.ts";
import { isKnown, joined, type Value } from "../../shell/value.ts";
import { type Arguments, hasOption, valuesOf } from "../arguments.ts";
import { type Command, shown } from "../command.ts";
import { mayRead } from "../files.ts";

/** `git checkout` takes a branch or a path in the same place, and only the disk could say which. */
const LIKE_A_PATH = searchPattern("git.paths");
/** Checking out one of these leaves a detached HEAD, or a branch that is not known. */
const NO_BRANCH =
  /^-$|[~^]|@\{|^(?:origin|upstream|refs)\/|^[\da-f]{7,40}$|HEAD$/;

function pathsIn(args: Arguments): Value[] {
  const { operands, dashes, subcommands } = args;
  if (subcommands[0] === "switch") return [];
  if (dashes !== undefined) return operands.slice(dashes);
  if (hasOption(args, "-b", "-B")) return [];
  const [first] = operands;
  const isPath = first && (LIKE_A_PATH.test(first.text) || first.isArbitrary);
  return operands.slice(isPath ? 0 : 1);
}

export function gitCheckout(command: Command, args: Arguments): void {
  const paths = pathsIn(args);
  // Outside a conflict, taking one side of a whole folder discards what changed in it.
  const takesSide =
    hasOption(args, "--ours") &&
    paths.every(({ text }) => /\w\.\w+$/.test(text));
  if (paths.length > 0 && !takesSide) {
    command.add("destroy", `Discards the changes in ${shown(joined(paths))}`);
  }
  if (paths.length > 0 && args.dashes !== undefined) return;
  const [target = args.operands[0]] = valuesOf(args, "-b", "-B");
  if (!target) return;
  const isBranch =
    isKnown(target) &&
    !NO_BRANCH.test(target.text) &&
    paths.length === 0 &&
    !hasOption(args, "--detach");
  command.checksOut(isBranch ? target.text : undefined);
}

/** For commands that may leave another branch checked out. */
export function gitSwitches(command: Command, args: Arguments): void {
  const [subcommand] = args.subcommands;
  if (subcommand === "rebase" && args.operands.length < 2) return;
  if (subcommand === "branch" && !hasOption(args, "--move", "-M")) return;
  command.checksOut(undefined);
}

/** A file at a revision is `HEAD:path`. */
export function gitShow(command: Command, args: Arguments): void {
  if (hasOption(args, "--stat")) return;
  for (const word of args.operands) {
    const text = word.text.slice(word.text.lastIndexOf(":") + 1);
    mayRead(command, { ...word, text, isGlob: true });
  }
}
