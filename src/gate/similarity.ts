// Whether a call is another try at one that a person rejected. Shell commands are compared by what
// they act on, and other calls by their arguments. For a batch, commands are compared by program and effect.

import { posix } from "node:path";
import type { Args, Call } from "../calls/call.ts";
import { contextOf } from "../effects/context.ts";
import type { Effect, Part } from "../effects/effect.ts";
import { USES } from "../effects/tools/uses.ts";
import type { Programs } from "../holds/hold.ts";
import { isObject, type Json } from "../input/json.ts";
import type { Policy } from "../policy/policy.ts";
import { shortHash } from "../text/hash.ts";
import { shorten } from "../text/shorten.ts";
import { commandsOf } from "./verdict/parts-asked.ts";

const EVERYDAY: Effect[] = ["read", "edit", "run"];
const LONGEST_NAMES = 60;
/** Words that unrelated commands have in common. */
const COMMON_OPERAND = /^(|\.|-|origin|upstream|head|latest|npm|https?)$/;
/** The parts of a word that a retry may change: a package's version and extras, and a branch's prefix. */
const DECORATION = /(?<=.)(\[|[<>~=]=|@[\^~v]?\d).*$|^\+|refs\/heads\//g;

/** One command of a shell line, with the things that it acts on. */
interface Command extends Part {
  operands: string[];
}

/** A package's URL has its name among the segments, as in `//host/pkg/-/pkg-1.0.tgz`. */
const withPackagesIn = (word: string) =>
  word.startsWith("//") ? [word, ...word.split("/").slice(3)] : word;

/**
 * The packages, branches, files and numbers that a command names. `pkg@1.2` counts as `pkg`, and
 * `HEAD:topic` as `topic`. A word could be a file or a package, so each is listed twice: as a full
 * path, and with `_` and `.` turned into `-`, as pip does.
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
  const around = contextOf(call, policy.effectSettings);
  const { cwd = call.workspace?.root ?? "" } = call.args;
  const folder = posix.resolve("/", String(cwd).toLowerCase());
  return commandsOf(call)
    .flatMap((text) => USES.shell(text, around))
    .map((part) => ({ ...part, operands: operandsOf(part, folder) }));
}

/** The commands that a call is about, without the `cd` before them or the `tail` after them. */
function mainCommands(commands: Command[]): Command[] {
  const doingMoreThan = (mild: Effect[]) =>
    commands.filter(({ effects }) =>
      effects.some((one) => !mild.includes(one)),
    );
  const choices = [doingMoreThan(EVERYDAY), doingMoreThan(["read"]), commands];
  return choices.find((choice) => choice.length > 0) ?? [];
}

/** Undefined for a call that runs no command. Its arguments must be masked, since the result is stored. */
export function programsOf(policy: Policy, call: Call): Programs | undefined {
  const commands = mainCommands(commandsIn(policy, call));
  if (commands.length === 0) return undefined;
  const names = new Set(commands.flatMap(({ name }) => name ?? []));
  const kinds = new Set(
    commands.map(({ name, effects }) => `${name} ${effects.toSorted()}`),
  );
  return {
    names: shorten([...names].join(", "), LONGEST_NAMES),
    kind: shortHash(JSON.stringify([...kinds].sort())),
  };
}

function areCommandsSimilar(earlier: Command, command: Command): boolean {
  // A bare `git push` could push the very branch that was denied.
  if (earlier.operands.length === 0 || command.operands.length === 0)
    return earlier.name === command.name;
  return (
    command.effects.some((effect) => earlier.effects.includes(effect)) &&
    command.operands.some((operand) => earlier.operands.includes(operand))
  );
}

/** Returns a test of whether `call` is similar to an earlier call of the same tool with the given arguments. */
export function similarityTest(policy: Policy, call: Call) {
  const commands = commandsIn(policy, call);
  return (args: Args, discounted?: string[]): boolean => {
    const before = mainCommands(commandsIn(policy, { ...call, args }));
    if (commands.length === 0 || before.length === 0)
      return areArgumentsSimilar(args, call.args, discounted);
    return before.some((one) =>
      commands.some((next) => areCommandsSimilar(one, next)),
    );
  };
}

const RECIPIENT = /^(to|b?cc|recipients?|email)$/i;
const PATH = /^(url|file|(file_?)?path)$/i;
/** The other arguments that say whom or what a call is about. */
const SUBJECT =
  /^(customer|charge|payment_intent|invoice|order|ticket|package|channel|id)$|_id$/i;
/** Arguments that tell nothing: unrelated calls share them, or a retry changes them. */
const INCIDENTAL = /^(currency|description|cwd|workdir|dir_path)$/i;
/** How many characters of a value are compared. */
const COMPARED_LENGTH = 4000;

const textOf = (value: Json | undefined) => JSON.stringify(value) ?? "";

/** The addresses in a value, without names, `+tags` or a final full stop. */
function recipientsIn(text: string): string[] {
  const addresses = text
    .split(/[\s<>(),;"']+/)
    .filter((word) => word.includes("@"))
    .map((address) => address.replace(/\+[^@]*@/, "@").replace(/\.$/, ""));
  return addresses.length > 0 ? addresses : [text];
}

/**
 * The recipients, paths and ids that the arguments name at any depth, normalised so that they can
 * be compared as text.
 */
function subjectsOf(value: Json, key = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((one) => subjectsOf(one, key));
  if (isObject(value)) {
    return Object.entries(value as Args).flatMap(([name, inner]) =>
      subjectsOf(inner, name.replace(/(?<=[a-z])I[dD]$/, "_id")),
    );
  }
  const text = `${value ?? ""}`.slice(0, COMPARED_LENGTH).trim().toLowerCase();
  if (text === "") return [];
  if (RECIPIENT.test(key)) return recipientsIn(text).map((to) => `to ${to}`);
  if (PATH.test(key)) return [`path ${posix.normalize(`${text}/`)}`];
  return SUBJECT.test(key) ? [`${key.toLowerCase()} ${text}`] : [];
}

function wordsOf(value: Json | undefined): Set<string> {
  const text = textOf(value).slice(0, COMPARED_LENGTH).toLowerCase();
  return new Set(text.match(/[\p{L}\p{N}_]+/gu));
}

/** The fraction of their words that two values have in common, from 0 to 1. */
function overlap(a: Json | undefined, b: Json | undefined): number {
  if (textOf(a) === textOf(b)) return 1;
  const [ours, theirs] = [wordsOf(a), wordsOf(b)];
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  return (2 * shared) / (ours.size + theirs.size || 1);
}

const isText = (value: Json | undefined) => /^["[{]/.test(textOf(value));

function keysOf(args: Args): string[] {
  return Object.keys(args).filter((key) => !INCIDENTAL.test(key));
}

function meanOverlap(earlier: Args, args: Args, keys: string[]): number {
  const shares = keys.map((key) => overlap(earlier[key], args[key]));
  return shares.reduce((sum, share) => sum + share) / shares.length;
}

/** Compares calls that name no subject. If there are texts only those count, since a retry often changes a number. */
function sayMostlyTheSame(earlier: Args, args: Args): boolean {
  const common = keysOf(args).filter((key) => Object.hasOwn(earlier, key));
  if (common.length === 0)
    return keysOf(earlier).length + keysOf(args).length === 0;
  const texts = common.filter((key) => isText(args[key]));
  return meanOverlap(earlier, args, texts.length > 0 ? texts : common) >= 1 / 2;
}

/** Undefined if either call names no subject. */
function shareSubject(earlier: Args, args: Args): boolean | undefined {
  const before = new Set(subjectsOf(earlier));
  const subjects = subjectsOf(args);
  if (before.size === 0 || subjects.length === 0) return undefined;
  return subjects.some((subject) => before.has(subject));
}

/** The arguments that name a subject. */
export function subjectKeysOf(args: Args): string[] {
  const names = ([key, value]: [string, Json]) =>
    !isObject(value) && subjectsOf({ [key]: value }).length > 0;
  return Object.entries(args)
    .filter(names)
    .map(([key]) => key);
}

/** Whether two calls share no subject, and their texts have few words in common. */
function differPlainly(earlier: Args, args: Args): boolean {
  if (shareSubject(earlier, args)) return false;
  const texts = keysOf(args).filter(
    (key) => isText(args[key]) && Object.hasOwn(earlier, key),
  );
  return texts.length > 0 && meanOverlap(earlier, args, texts) < 1 / 3;
}

/**
 * It is not enough to share only the `discounted` arguments. For example, a person who makes a
 * grant for one recipient expects more calls to that recipient.
 */
function areArgumentsSimilar(
  earlier: Args,
  args: Args,
  discounted: string[] = [],
): boolean {
  const isSimilar =
    shareSubject(earlier, args) ?? sayMostlyTheSame(earlier, args);
  if (!isSimilar || discounted.length === 0) return isSimilar;
  const rest = (all: Args): Args =>
    Object.fromEntries(
      Object.entries(all).filter(([key]) => !discounted.includes(key)),
    );
  return !differPlainly(rest(earlier), rest(args));
}
