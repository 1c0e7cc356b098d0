import { type Arguments, hasOption, valuesOf } from "../arguments.ts";
import { mayRead } from "../files.ts";
import { type Step, shown } from "../step.ts";
import { isKnown, joined, type Value } from "../value.ts";

/** `git checkout` takes a branch or a path in the same place, and only the disk could say which. */
const LIKE_A_PATH =
  /^[.:/~]|[*?]|\/$|\.(?!x$)[a-z]\w{0,7}$|^(?:src|lib|app|cmd|pkg|internal|packages|crates)(?:\/|$)|^(?:tests?|docs|spec)$|(?:^|\/)(?:[A-Z]\w+file|LICENSE|README)$/;
/** These leave no branch checked out, or one that cannot be told. */
const NO_BRANCH =
  /^-$|[~^]|@\{|^(?:origin|upstream|refs)\/|^[\da-f]{7,40}$|HEAD$/;

function pathsIn(args: Arguments): Value[] {
  const { operands, dashes, subcommands } = args;
  if (subcommands[0] === "switch") return [];
  if (dashes !== undefined) return operands.slice(dashes);
  if (hasOption(args, "-b", "-B")) return [];
  const [first] = operands;
  const isPath = first && (LIKE_A_PATH.test(first.text) || first.isWild);
  return operands.slice(isPath ? 0 : 1);
}

export function gitCheckout(step: Step, args: Arguments): void {
  const paths = pathsIn(args);
  // Outside a conflict, taking one side of a whole folder discards what changed in it.
  const takesSide =
    hasOption(args, "--ours") &&
    paths.every(({ text }) => /\w\.\w+$/.test(text));
  if (paths.length > 0 && !takesSide) {
    step.add("destroy", `Discards the changes in ${shown(joined(paths))}`);
  }
  if (paths.length > 0 && args.dashes !== undefined) return;
  const [target = args.operands[0]] = valuesOf(args, "-b", "-B");
  if (!target) return;
  const isBranch =
    isKnown(target) &&
    !NO_BRANCH.test(target.text) &&
    paths.length === 0 &&
    !hasOption(args, "--detach");
  step.switchTo(isBranch ? target.text : undefined);
}

/** For commands that may leave another branch checked out. */
export function gitSwitches(step: Step, args: Arguments): void {
  const [subcommand] = args.subcommands;
  if (subcommand === "rebase" && args.operands.length < 2) return;
  if (subcommand === "branch" && !hasOption(args, "--move", "-M")) return;
  step.switchTo(undefined);
}

/** A file at a revision is `HEAD:path`. */
export function gitShow(step: Step, args: Arguments): void {
  if (hasOption(args, "--stat")) return;
  for (const word of args.operands) {
    const text = word.text.slice(word.text.lastIndexOf(":") + 1);
    mayRead(step, { ...word, text, isGlob: true });
  }
}
