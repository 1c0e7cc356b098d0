// The targets of commands that bring in new code: a registry, one package, or exactly what was written.
import { isOption, type Value } from "../../shell/value.ts";
import type { Command } from "../commands/command.ts";
import {
  type Action,
  keysByWord,
  oneWordOf,
  TARGETS,
  targetOf,
} from "./target.ts";
import {
  namedTargets,
  nameOf,
  type Pin,
  serversIn,
  spelled,
  switchesIn,
  textsOf,
} from "./words.ts";

const { packages } = TARGETS;
const REGISTRY_OF = keysByWord(packages.registries);
const ADDS = oneWordOf(packages.adds);
const UPDATES = oneWordOf(packages.updates);
const FLAG = oneWordOf(packages.flags);
const SETTING = oneWordOf(packages.settings);
const SCAFFOLDER = new RegExp(
  `${oneWordOf(packages.scaffolders).source}|(?:^|/)create(?:-|@|$)`,
);

const VERSION = String.raw`(?:[@=<>~^!][\w.*=<>~^!,+| -]*)?`;
/** A name with perhaps its extras and version. An address, a path or an alias has other characters. */
const PACKAGE = new RegExp(
  String.raw`^(?:@\w[\w.-]*/)?\w[\w.-]*(?:\[[\w,-]*\])?${VERSION}$`,
);
/** Elsewhere, `owner/name` means a repository on GitHub. */
const VENDORS_PACKAGE = new RegExp(String.raw`^\w[\w.-]*/[\w.-]+:?${VERSION}$`);
const ARCHIVE =
  /\.(?:tgz|tar|gz|bz2|xz|zip|whl|egg|gem|conda|nupkg)$|@\.|\.\./i;

function isFromRegistry(text: string, registry: string): boolean {
  const pattern = registry === "Packagist" ? VENDORS_PACKAGE : PACKAGE;
  return pattern.test(text) && !ARCHIVE.test(text);
}

/** The words that are neither a package's name nor an everyday option. An unlisted option may have a value. */
function unusualWords(
  words: Value[],
  operands: Value[],
  registry: string,
): string[] {
  const isListed = ({ text }: Value) =>
    FLAG.test(text) || SETTING.test(nameOf(text));
  const isUnusual = (word: Value, at: number) => {
    if (isOption(word)) return !isListed(word);
    const before = words[at - 1];
    const mayBeValue =
      before && isOption(before) && !isListed(before) && !/=/.test(before.text);
    // To npm, `-w` takes a workspace. To pnpm it is a flag, and a package follows.
    const isSetting =
      before &&
      SETTING.test(before.text) &&
      !(registry === "npm" && operands.includes(word));
    if (isSetting && !/[:\0]/.test(word.text)) return false;
    return mayBeValue || !isFromRegistry(word.text, registry);
  };
  return textsOf(words.filter(isUnusual));
}

function fromRegistry(command: Command, words: Value[]): Action | undefined {
  const { program = "", args } = command;
  const registry = REGISTRY_OF.get(program);
  const last = args?.subcommands.at(-1) ?? "";
  const verb = ADDS.test(last) ? "install" : UPDATES.test(last) && "update";
  if (!registry || !verb) return undefined;
  const { pins, rest } = namedTargets(command, words);
  const isNamed = pins.some(([key]) => key === "registry");
  return {
    name: `${program} ${verb}`,
    target: targetOf([
      ...pins,
      ["registry", isNamed ? undefined : registry],
      ["options", spelled(unusualWords(rest, args?.operands ?? [], registry))],
    ]),
  };
}

/** `npx cowsay hi` is for that package with any plain arguments. */
function runsPackage(command: Command): Action | undefined {
  const [first, ...words] = command.words;
  const isPackage = command.args ? first?.text.includes("@") : !command.isTask;
  if (!first || !isPackage) return undefined;
  const scaffolds = [first, ...words.slice(0, 1)].some(({ text }) =>
    SCAFFOLDER.test(text.replace(/(?<=.)@.*/s, "")),
  );
  if (scaffolds) return undefined;
  const { pins, rest } = namedTargets(command, words);
  const outside = textsOf(rest)
    .map((text) => text.replace(/^-[^=]*=/, ""))
    .filter((text) => /^[/~]|^\.\./.test(text) && command.isIn("outside", text))
    .map((text): Pin => ["path", command.pathOf(text)]);
  return {
    name: "run",
    target: targetOf([
      ["package", first.text],
      ...pins,
      ...serversIn(rest),
      ...switchesIn(rest),
      ...outside,
    ]),
  };
}

/** `words` are the command's own, without those of a command that it goes on to run. */
export function installAction(command: Command, words: Value[]): Action {
  const { args, name = "" } = command;
  const [image] = args?.entry.reader === "container" ? args.operands : [];
  if (image) return { name, target: { image: image.text } };
  const found = fromRegistry(command, words) ?? runsPackage(command);
  if (found) return found;
  const start = textsOf(command.words.slice(0, 1));
  const exact = spelled([
    ...start,
    ...(args?.subcommands ?? []),
    ...textsOf(words),
  ]);
  return { name: exact ?? name, target: {} };
}
