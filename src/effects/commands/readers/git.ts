// Judges the git commands whose effects depend on branches, paths or the names of settings.

import type { Loss } from "../../../calls/plan.ts";
import { exactPattern, searchPattern } from "../../../input/catalogue.ts";
import { isKnown, isOption, joined, type Value } from "../../../shell/value.ts";
import { folded, Glob } from "../../../text/glob.ts";
import { type CallContext, PROTECTED_BRANCHES } from "../../context.ts";
import type { Arguments } from "../arguments.ts";
import { type Command, shown } from "../command.ts";
import { checkoutAt, isSaved, modifies, reads, worksHere } from "../files.ts";

const TAG =
  /^(?:refs\/)?tags\/|^(?:.*[@/])?v?\d+\.\d+|^v\d+$|-v\d+\.\d+|^(?:latest|nightly)$/;
const ADDRESS = /[:/]|^\./;

export function isProtected(context: CallContext, branch: string): boolean {
  if (branch.startsWith("refs/")) return true;
  const names = context.protectedBranches ?? PROTECTED_BRANCHES;
  return names.some((name) => new Glob(name).fits(folded(branch)));
}

/** Whether an earlier command of the line makes a tag of this name. */
function isTaggedBy({ line }: Command, name: string): boolean {
  return line.commands.some(
    (one) =>
      one.name === "git tag" &&
      !one.onlyReads &&
      one.args?.operands[0]?.text === name,
  );
}

function pushes(command: Command, refspec: string, args: Arguments): void {
  const [source = "", given = source] = refspec.replace(/^\+/, "").split(":");
  const named = /^(?:HEAD|@)$/.test(given) ? command.location.branch : given;
  const isOneBranch = named && isKnown({ text: named }) && !named.includes("*");
  const branch = isOneBranch && named.replace(/^(?:refs\/)?heads\//, "");
  const target = branch ? shown(branch) : "an unknown branch";
  const diverted = command.line.context.workspace?.diverted_pushes;
  if (args.has("--delete") || (source === "" && given !== "")) {
    command.add("ship", `Deletes ${target} on the remote`);
  } else if (args.has("--force") || refspec.startsWith("+")) {
    command.add("ship", `Force-pushes to ${target}`);
  } else if (branch && (TAG.test(branch) || isTaggedBy(command, source))) {
    command.add("ship", `Pushes the tag ${target}`);
  } else if (branch && diverted?.includes(branch)) {
    const says = `Pushes ${target}, which git may send as a tag or to another branch`;
    command.add("ship", says);
  } else {
    const ships = !branch || isProtected(command.line.context, branch);
    if (branch) command.pushes.push({ branch, isProtected: ships });
    // A lease keeps it from overwriting commits that this checkout has not seen.
    const says = args.has("--force-with-lease")
      ? `Force-pushes to ${target}, with a lease`
      : `Pushes to ${target}`;
    command.add(ships ? "ship" : "share", says);
  }
}

export function gitPush(command: Command, args: Arguments): void {
  if (args.has("--dry-run") && !args.has("--no-dry-run")) {
    command.add("fetch");
    return;
  }
  const [remote, ...refspecs] = args.operands;
  if (remote && (ADDRESS.test(remote.text) || !isKnown(remote))) {
    command.add("outside", `Sends the repository to ${shown(remote)}`);
  }
  if (refspecs[0]?.text === "tag") command.add("ship", "Pushes a tag");
  for (const { text } of refspecs) pushes(command, text, args);
  if (args.has("--force", "--force-with-lease") && args.has("--all", "--tags"))
    command.add("ship", "Force-pushes every branch or tag");
  if (refspecs.length === 0 && !command.has("ship"))
    pushes(command, "HEAD", args);
}

/** With `--force` or a `+`, a refspec that names a local branch replaces it. */
export function gitFetch(command: Command, args: Arguments): void {
  const overwrites = ({ text }: Value) =>
    (args.has("--force") || text.startsWith("+")) &&
    /:(?!refs\/(?!heads\/))./.test(text);
  if (args.operands.slice(1).some(overwrites))
    command.add("destroy", "Overwrites a local branch");
}

/** `git checkout` takes a branch or a path in the same place, and only the disk could say which. */
const LIKE_A_PATH = searchPattern("git.paths");
/** Checking out one of these leaves a detached HEAD, or a branch that is not known. */
const NO_BRANCH =
  /^-$|[~^]|@\{|^(?:origin|upstream|refs)\/|^[\da-f]{7,40}$|HEAD$/;

function pathsIn(args: Arguments): Value[] {
  const { operands, dashes, subcommands } = args;
  if (subcommands[0] === "switch") return [];
  if (dashes !== undefined) return operands.slice(dashes);
  if (args.has("-b", "-B")) return [];
  const [first] = operands;
  const isPath = first && (LIKE_A_PATH.test(first.text) || first.isArbitrary);
  return operands.slice(isPath ? 0 : 1);
}

/** Git reads a path that starts with a colon as a rule, such as "all but this". */
function areSaved(command: Command, paths: Value[], reach: Loss["reach"]) {
  const saved = paths.map(
    (path) => !path.text.startsWith(":") && isSaved(command, path, reach),
  );
  return saved.every(Boolean);
}

/** With any other option, such as `clean -x`, the command may lose more than its paths hold. */
const PLAIN_DISCARD =
  /^(?:--(?:hard|staged|worktree|source(?:=.*)?|force|quiet)?|-(?!.*f.*f)[SWsdfq]+)$/;

/** `restore`, `reset --hard` and `clean` can be undone if a checkpoint holds what they discard. */
export function gitDiscards(command: Command, args: Arguments): void {
  const { operands, subcommands, words } = args;
  const options = words.slice(args.afterSubcommands).filter(isOption);
  const forces = options.filter(({ text }) => /^-\w*f|^--force/.test(text));
  const isPlain = options.every(({ text }) => PLAIN_DISCARD.test(text));
  if (!command.has("destroy") || !isPlain || forces.length > 1) return;
  let paths = operands.length > 0 ? operands : [{ text: "." }];
  if (subcommands[0] === "reset") {
    // A checkpoint holds files, and cannot move a branch back.
    if (operands.some(({ text }) => text !== "HEAD")) return;
    // The first is the folder that git works in, which may be another repository.
    const top = checkoutAt(command, ".") ?? command.line.project;
    paths = [{ text: "." }, { text: top }];
  }
  const reach = args.has("--source") ? "all" : "unignored";
  if (areSaved(command, paths, reach)) command.markReversible();
}

export function gitCheckout(command: Command, args: Arguments): void {
  const paths = pathsIn(args);
  // Outside a conflict, taking one side of a whole folder discards what changed in it.
  const takesSide =
    args.has("--ours") && paths.every(({ text }) => /\w\.\w+$/.test(text));
  // Files from another commit can replace ignored ones too.
  const reach = paths.length < args.operands.length ? "all" : "unignored";
  if (paths.length > 0 && !takesSide && !areSaved(command, paths, reach)) {
    command.add("destroy", `Discards the changes in ${shown(joined(paths))}`);
  }
  if (paths.length > 0 && args.dashes !== undefined) return;
  const [target = args.operands[0]] = args.valuesOf("-b", "-B");
  if (!target) return;
  const isBranch =
    isKnown(target) &&
    !NO_BRANCH.test(target.text) &&
    paths.length === 0 &&
    !args.has("--detach");
  command.checksOut(isBranch ? target.text : undefined);
}

/** For commands that may leave another branch checked out. */
export function gitSwitches(command: Command, args: Arguments): void {
  const [subcommand] = args.subcommands;
  if (subcommand === "rebase" && args.operands.length < 2) return;
  if (subcommand === "branch" && !args.has("--move", "-M")) return;
  command.checksOut(undefined);
}

/** Removing or moving a worktree also changes the folder that holds it, which the sandbox may not write. */
export function gitWorktree(command: Command, { operands }: Arguments): void {
  for (const { text } of operands) {
    const top = checkoutAt(command, text);
    if (top === command.pathOf(text)) modifies(command, { text: `${text}/..` });
  }
}

/** A file at a revision is `HEAD:path`. */
export function gitShow(command: Command, args: Arguments): void {
  if (args.has("--stat")) return;
  for (const word of args.operands) {
    const text = word.text.slice(word.text.lastIndexOf(":") + 1);
    const isPath = word.namesSecret || /^\S*[./_]\S*$/.test(text);
    if (isPath) reads(command, { ...word, text, isGlob: true });
  }
}

const HARMLESS = exactPattern("git.harmless-settings", "i");
const NO_PROGRAM = exactPattern("git.harmless-values", "i");
const HOLDS_CREDENTIAL = searchPattern("git.credential-settings", "i");
const VERB = /^(?:get|list|set|unset|edit|rename-section|remove-section)$/;

/** `git -c name=value`, before any subcommand. */
export function gitSettings(command: Command, args: Arguments): void {
  for (const { text } of args.valuesOf("--config-env")) {
    const [name = ""] = text.split("=", 1);
    if (/^core\.hookspath$/i.test(name)) {
      command.add("system", "Switches off git's hooks");
    } else if (/^commit\.gpgsign=(?:false|0|no|off)$/i.test(text)) {
      command.add("system", "Switches off the signing of commits");
    } else if (!HARMLESS.test(name) && !NO_PROGRAM.test(text)) {
      command.unreadable(`Sets git's ${shown(name)}, which may run a program`);
    }
  }
}

export function gitConfig(command: Command, args: Arguments): void {
  const texts = args.operands.map(({ text }) => text);
  const verb = VERB.test(texts[0] ?? "") ? texts.shift() : undefined;
  const [name = ""] = texts;
  const onlyReads = verb
    ? verb === "get" || verb === "list"
    : args.has("--get") || (texts.length < 2 && !args.has("--unset"));
  if (onlyReads) {
    if (HOLDS_CREDENTIAL.test(name))
      command.add("secret", `Shows git's ${shown(name)}`);
  } else if (args.has("--global", "--file")) {
    command.add(
      "system",
      `Changes git's ${shown(name)} beyond this repository`,
    );
  } else if (HARMLESS.test(name)) {
    command.add("edit");
    worksHere(command);
  } else {
    command.add(
      "system",
      `Changes git's ${shown(name)}, which may change what it runs or where it pushes`,
    );
  }
}
