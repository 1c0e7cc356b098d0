import { folded, Glob } from "../../text/glob.ts";
import { type Arguments, hasOption } from "../arguments.ts";
import { PROTECTED_BRANCHES } from "../context.ts";
import { type Step, shown } from "../step.ts";
import { isKnown } from "../value.ts";

const TAG =
  /^refs\/tags\/|^(?:.*[@/])?v?\d+\.\d+|^v\d+$|-v\d+\.\d+|^(?:latest|nightly)$/;
const ADDRESS = /[:/]|^\./;

function isProtected(step: Step, branch: string): boolean {
  const names = step.line.around.protectedBranches ?? PROTECTED_BRANCHES;
  return names.some((name) => new Glob(name).fits(folded(branch)));
}

function pushes(step: Step, refspec: string, args: Arguments): void {
  const [source = "", given = source] = refspec.replace(/^\+/, "").split(":");
  const named = /^(?:HEAD|@)$/.test(given) ? step.spot.branch : given;
  const isTold = named && isKnown({ text: named }) && !named.includes("*");
  const branch = isTold ? named.replace(/^(?:refs\/)?heads\//, "") : undefined;
  const target = branch ? shown(branch) : "a branch that cannot be told";
  if (hasOption(args, "--delete") || (source === "" && given !== "")) {
    step.add("ship", `Deletes ${target} on the remote`);
  } else if (hasOption(args, "--force") || refspec.startsWith("+")) {
    step.add("ship", `Force-pushes to ${target}`);
  } else if (branch && TAG.test(branch)) {
    step.add("ship", `Pushes the tag ${target}`);
  } else if (
    !branch ||
    branch.startsWith("refs/") ||
    isProtected(step, branch)
  ) {
    step.add("ship", `Pushes to ${target}`);
  } else {
    step.add("share", `Pushes to ${target}`);
  }
}

export function gitPush(step: Step, args: Arguments): void {
  if (hasOption(args, "--dry-run") && !hasOption(args, "--no-dry-run")) {
    step.add("fetch");
    return;
  }
  const [remote, ...refspecs] = args.operands;
  if (remote && (ADDRESS.test(remote.text) || !isKnown(remote))) {
    step.add("outside", `Sends the repository to ${shown(remote)}`);
  }
  if (refspecs[0]?.text === "tag") step.add("ship", "Pushes a tag");
  for (const { text } of refspecs) pushes(step, text, args);
  if (refspecs.length === 0 && !step.has("ship")) pushes(step, "HEAD", args);
}
