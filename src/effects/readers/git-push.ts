import { isKnown } from "../../shell/value.ts";
import { folded, Glob } from "../../text/glob.ts";
import { type Arguments, hasOption } from "../arguments.ts";
import { type Command, shown } from "../command.ts";
import { PROTECTED_BRANCHES } from "../context.ts";

const TAG =
  /^refs\/tags\/|^(?:.*[@/])?v?\d+\.\d+|^v\d+$|-v\d+\.\d+|^(?:latest|nightly)$/;
const ADDRESS = /[:/]|^\./;

function isProtected(command: Command, branch: string): boolean {
  const names = command.line.context.protectedBranches ?? PROTECTED_BRANCHES;
  return names.some((name) => new Glob(name).fits(folded(branch)));
}

function pushes(command: Command, refspec: string, args: Arguments): void {
  const [source = "", given = source] = refspec.replace(/^\+/, "").split(":");
  const named = /^(?:HEAD|@)$/.test(given) ? command.location.branch : given;
  const isOneBranch = named && isKnown({ text: named }) && !named.includes("*");
  const branch = isOneBranch
    ? named.replace(/^(?:refs\/)?heads\//, "")
    : undefined;
  const target = branch ? shown(branch) : "an unknown branch";
  if (hasOption(args, "--delete") || (source === "" && given !== "")) {
    command.add("ship", `Deletes ${target} on the remote`);
  } else if (hasOption(args, "--force") || refspec.startsWith("+")) {
    command.add("ship", `Force-pushes to ${target}`);
  } else if (branch && TAG.test(branch)) {
    command.add("ship", `Pushes the tag ${target}`);
  } else if (
    !branch ||
    branch.startsWith("refs/") ||
    isProtected(command, branch)
  ) {
    command.add("ship", `Pushes to ${target}`);
  } else {
    command.add("share", `Pushes to ${target}`);
  }
}

export function gitPush(command: Command, args: Arguments): void {
  if (hasOption(args, "--dry-run") && !hasOption(args, "--no-dry-run")) {
    command.add("fetch");
    return;
  }
  const [remote, ...refspecs] = args.operands;
  if (remote && (ADDRESS.test(remote.text) || !isKnown(remote))) {
    command.add("outside", `Sends the repository to ${shown(remote)}`);
  }
  if (refspecs[0]?.text === "tag") command.add("ship", "Pushes a tag");
  for (const { text } of refspecs) pushes(command, text, args);
  if (refspecs.length === 0 && !command.has("ship"))
    pushes(command, "HEAD", args);
}
