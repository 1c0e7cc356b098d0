// Judges programs that copy, move and archive files.
import { posix } from "node:path";
import { derived, type Value } from "../../../shell/value.ts";
import type { Arguments } from "../arguments.ts";
import { type Command, shown } from "../command.ts";
import {
  checkGateFolder,
  isDatabase,
  isDisposable,
  isSaved,
  overwrites,
  reads,
  rememberContent,
  sends,
  wipes,
  writes,
} from "../files.ts";

const NAMES_FILE = /[^/.]\.\w+$/;
const REMOTE = /^[^/:]+:/;

function sourcesAndTarget(args: Arguments) {
  const sources = [...args.operands];
  const [folder] = args.valuesOf("--target-directory");
  const target = folder ?? (sources.length > 1 ? sources.pop() : undefined);
  return { sources, target: target ?? { text: "." } };
}

/** The target may be a file, or a folder in which the source keeps its name. */
function writesCopy(command: Command, source: Value, target: Value): void {
  const path = `${target.text}/${posix.basename(source.text)}`;
  const inside = derived(path, target, { text: "", isGlob: source.isGlob });
  const content = command.contentOf(source.text);
  const mayBeFolder = !NAMES_FILE.test(target.text);
  const replaced = source.text.endsWith("/") ? target : inside;
  if (mayBeFolder) checkGateFolder(command, replaced, "Replaces");
  for (const file of mayBeFolder ? [target, inside] : [target]) {
    // A copy replaces what is at its own path, and leaves the rest of a target folder alone.
    overwrites(command, file, file === target ? "file" : "all");
    if (content) rememberContent(command, file, content);
  }
}

export function copy(command: Command, args: Arguments): void {
  const { sources, target } = sourcesAndTarget(args);
  const isRemote = ({ text }: Value) =>
    /^(?:scp|rsync)$/.test(args.program) && REMOTE.test(text);
  for (const source of sources) {
    if (isRemote(source))
      command.add("ship", `Copies from ${shown(source)}, on another machine`);
    if (isRemote(target)) {
      sends(command, source);
      command.add("ship", `Writes to ${shown(target)}`);
    } else {
      reads(command, source);
      writesCopy(command, source, target);
    }
  }
  if (args.has("--delete") && !isRemote(target)) wipes(command, target);
}

/** Moving a folder out of the project loses it. Moving one named file is as harmless as deleting it. */
function isDiscarded(command: Command, source: Value, target: Value): boolean {
  const isInside = ({ text }: Value) => command.isIn("workspace", text);
  const isOneFile =
    !source.isGlob &&
    NAMES_FILE.test(source.text) &&
    !isDatabase(command, source);
  if (isOneFile || !isInside(source) || isDisposable(command, source))
    return false;
  return !isInside(target) || isDisposable(command, target);
}

/** What no checkpoint holds could be deleted under its new name, later in the line or as build output. */
function recordMove(
  command: Command,
  source: Value,
  target: Value,
  isGone: boolean,
) {
  if (isDisposable(command, source)) return;
  const isUnsaved = isSaved(command, source) === false;
  const [from = "", to = ""] = [source, target].map(({ text }) =>
    command.pathOf(text),
  );
  command.line.moves.push({ from, to });
  const isDropped =
    isDisposable(command, target) || !command.isIn("workspace", target.text);
  if (isGone && isUnsaved && isDropped)
    command.add(
      "destroy",
      `Moves ${shown(source)}, which no checkpoint holds, to where it may be deleted`,
    );
}

/** Also used for `ln`, since the source can be changed through the link. */
export function move(command: Command, args: Arguments): void {
  const { sources, target } = sourcesAndTarget(args);
  if (target.text === "/dev/null") command.add("destroy");
  for (const source of sources) {
    const isRelativeLink =
      args.program === "ln" && source.text.startsWith("..");
    const text = isRelativeLink
      ? posix.join(posix.dirname(target.text), source.text)
      : source.text;
    checkGateFolder(command, source, "Moves");
    writes(command, { ...source, text });
    writesCopy(command, source, target);
    if (args.program === "mv" && isDiscarded(command, source, target)) {
      command.add("destroy", `Moves ${shown(source)} out of the project`);
    }
    recordMove(command, { ...source, text }, target, args.program === "mv");
  }
}

export function tar(command: Command, args: Arguments): void {
  const folders = args.valuesOf("--directory");
  const packs = args.has("--create");
  for (const archive of args.valuesOf("--file")) {
    if (/^[^/]+:/.test(archive.text)) sends(command, archive);
    else (packs ? writes : reads)(command, archive);
  }
  if (packs)
    for (const file of [...folders, ...args.operands]) reads(command, file);
  if (!args.has("--extract")) return;
  for (const folder of folders.length > 0 ? folders : [{ text: "." }])
    writes(command, folder);
}
