import { posix } from "node:path";
import { type Arguments, hasOption, valuesOf } from "../arguments.ts";
import {
  guardsGateFolder,
  isDisposable,
  reads,
  remember,
  sends,
  wipes,
  writes,
} from "../files.ts";
import { type Step, shown } from "../step.ts";
import { madeFrom, type Value } from "../value.ts";

const NAMES_FILE = /[^/.]\.\w+$/;
const REMOTE = /^[^/:]+:/;

function endsOf(args: Arguments): { sources: Value[]; target: Value } {
  const [folder] = valuesOf(args, "--target-directory");
  const { operands } = args;
  if (folder || operands.length < 2)
    return { sources: operands, target: folder ?? { text: "." } };
  return {
    sources: operands.slice(0, -1),
    target: operands.at(-1) ?? { text: "." },
  };
}

/** The target may be a file, or a folder in which the source keeps its name. */
function arrives(step: Step, source: Value, target: Value): void {
  const inside = madeFrom(
    `${target.text}/${posix.basename(source.text)}`,
    target,
    { text: "", isGlob: source.isGlob },
  );
  const content = step.line.written.get(step.pathOf(source.text));
  const mayBeFolder = !NAMES_FILE.test(target.text);
  if (mayBeFolder)
    guardsGateFolder(
      step,
      source.text.endsWith("/") ? target : inside,
      "Replaces",
    );
  for (const file of mayBeFolder ? [target, inside] : [target]) {
    writes(step, file);
    if (content) remember(step, file, content);
  }
}

export function copy(step: Step, args: Arguments): void {
  const { sources, target } = endsOf(args);
  const isRemote = ({ text }: Value) =>
    /^(?:scp|rsync)$/.test(args.program) && REMOTE.test(text);
  for (const source of sources) {
    if (isRemote(source))
      step.add("unknown", `Copies from ${shown(source)}, on another machine`);
    if (isRemote(target)) {
      sends(step, source);
      step.add("ship", `Writes to ${shown(target)}`);
    } else {
      reads(step, source);
      arrives(step, source, target);
    }
  }
  if (hasOption(args, "--delete") && !isRemote(target)) wipes(step, target);
}

/** One named file may be set aside, as it may be deleted. */
function isThrownAway(step: Step, source: Value, target: Value): boolean {
  const isInside = ({ text }: Value) => step.placesOf(text)[0] === "workspace";
  const isOneFile = !source.isGlob && NAMES_FILE.test(source.text);
  return (
    isInside(source) &&
    (!isInside(target) || isDisposable(step, target)) &&
    !isOneFile &&
    !isDisposable(step, source)
  );
}

/** Also for a link, through which its source can be changed. */
export function move(step: Step, args: Arguments): void {
  const { sources, target } = endsOf(args);
  if (target.text === "/dev/null") step.add("destroy");
  for (const source of sources) {
    const isRelativeLink =
      args.program === "ln" && source.text.startsWith("..");
    const text = isRelativeLink
      ? posix.join(posix.dirname(target.text), source.text)
      : source.text;
    guardsGateFolder(step, source, "Moves");
    writes(step, { ...source, text });
    arrives(step, source, target);
    if (args.program === "mv" && isThrownAway(step, source, target)) {
      step.add("destroy", `Moves ${shown(source)} out of the project`);
    }
  }
}
