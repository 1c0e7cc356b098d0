// Judges the options that the catalogue does not list.
// An entry with a list of harmless options allows no other. Test runners and compilers have too many
// options for such a list, so theirs are judged by their names, and by the paths that they are given.
import { anyEntry, exactPattern } from "../../input/catalogue.ts";
import { isKnown, isOption, type Value } from "../../shell/value.ts";
import type { Effect } from "../effect.ts";
import type { Arguments, GivenOption } from "./arguments.ts";
import { type Command, shown } from "./command.ts";
import { modifies } from "./files.ts";

const REACHES_FAR = exactPattern("options.far-reaching");
const WIDENS = exactPattern("options.widening");
const TAKES_COMMAND = exactPattern("options.commands");
const TAKES_OUTPUT = exactPattern("options.outputs");
const TAKES_INPUT = exactPattern("options.inputs");
const MISLEADS = exactPattern("options.misleading");
const SWITCHED_OFF = exactPattern("options.off", "i");
/** As opposed to a route such as `/api`, or a word such as `json`. */
const PATH = new RegExp(
  `^(?:~|\\.\\.?\\w*(?:/|$)|/${anyEntry("paths.root-folders")}(?:/|$))|\\.ya?ml$`,
);
const MAX_NAME = 100;

/** A person is asked about a command with one of these, whatever its options. */
const ALWAYS_ASKED: Effect[] = ["ship", "destroy", "secret", "system"];

/** `--pushToHub` and `--push_to_hub` are both `push-to-hub`. */
const plainName = (option: string) =>
  option
    .slice(0, MAX_NAME)
    .replace(/^-+/, "")
    .replace(/([a-z])([A-Z])/g, "$1-$2")
    .replace(/[_.]/g, "-")
    .toLowerCase();

/** Whether a flag such as `--dry-run` may be undone, as by `--dry-run=false`, `--dry-run 0` or `--no-dry-run`. */
export function mayBeSwitchedOff(given: GivenOption, args: Arguments): boolean {
  const { name, option, value, next } = given;
  if (option?.value) return false;
  if (value && !isKnown(value)) return true;
  const setting = value ?? (name.includes("dry") ? next : undefined);
  const opposite = name.replace(/^-+/, "--no-");
  // Git takes the start of an option for all of it.
  const isOpposite = (one: GivenOption) =>
    one.name.startsWith("--no-") && opposite.startsWith(one.name);
  return (
    SWITCHED_OFF.test(setting?.text ?? "") || args.options.some(isOpposite)
  );
}

function doubt(command: Command, name: string): void {
  command.unreadable(
    `Gives ${command.name} the option ${shown(name)}, which may change what it does`,
  );
}

function judgePath(command: Command, name: string, value: Value): void {
  const words = plainName(name);
  // As in `--cov-report=html:DIR`.
  const path = { ...value, text: value.text.replace(/^\w+[:=](?!\/\/)/, "") };
  if (!PATH.test(path.text) || TAKES_INPUT.test(words)) return;
  const isOrdinary = command
    .placesOf(path.text)
    .every((place) => place === "workspace" || place === "temp");
  if (isOrdinary) return;
  if (TAKES_OUTPUT.test(words)) modifies(command, path);
  else command.unlisted(`May write to ${shown(path)}, by ${shown(name)}`, {});
}

function judgeByName(command: Command, given: GivenOption): void {
  const { name, next } = given;
  const words = plainName(name);
  const value = given.value ?? (next && !isOption(next) ? next : undefined);
  if (MISLEADS.test(words) || SWITCHED_OFF.test(given.value?.text ?? ""))
    return;
  const widens = WIDENS.test(words) && !command.onlyReads;
  if (widens || REACHES_FAR.test(words)) doubt(command, name);
  if (!value) return;
  // The word after an option of `cat` or `cp` is more likely an operand than its value.
  const isValue =
    given.value ||
    TAKES_OUTPUT.test(words) ||
    (name.length > 2 && command.has("run"));
  if (TAKES_COMMAND.test(words)) command.runsShell(value);
  else if (isValue) judgePath(command, name, value);
}

export function judgeUnlistedOptions(command: Command, args: Arguments): void {
  const isAsked = ALWAYS_ASKED.some((effect) => command.has(effect));
  for (const given of args.options) {
    const rules = [given.after.otherOptions, args.entry.otherOptions];
    const isHelp = /^--(?:help|version)$/.test(given.name);
    if (given.option || isHelp || rules.includes("any")) continue;
    if (rules.includes("none")) doubt(command, given.name);
    else if (!isAsked) judgeByName(command, given);
  }
}

/** A script's options are its own, so only those that plainly reach far count. */
export function judgeScriptOptions(command: Command, args: Value[]): void {
  for (const [at, { text }] of args.entries()) {
    if (!text.startsWith("--")) continue;
    const [name = "", value = args[at + 1]?.text] = text.split("=", 2);
    const words = plainName(name);
    const isOff = MISLEADS.test(words) || SWITCHED_OFF.test(value ?? "");
    if (REACHES_FAR.test(words) && !isOff) doubt(command, name);
  }
}
