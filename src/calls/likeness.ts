// Whether two calls of one tool are two tries at the same thing, going by their arguments.
import { posix } from "node:path";
import { isObject, type Json } from "../input/json.ts";
import type { Args } from "./call.ts";

const RECIPIENT = /^(to|b?cc|recipients?|email)$/i;
const PATH = /^(url|file|(file_?)?path)$/i;
/** The other arguments that say whom or what a call is about. */
const SUBJECT =
  /^(customer|charge|payment_intent|invoice|order|ticket|package|channel|id)$|_id$/i;
/** These are alike in calls that have nothing to do with each other, or differ in a mere retry. */
const INCIDENTAL = /^(currency|description|cwd|workdir|dir_path)$/i;
/** How many characters of a value are compared. */
const SAMPLE = 4000;

const textOf = (value: Json | undefined) => JSON.stringify(value) ?? "";

/** The addresses in a value, without names, `+tags` or a final full stop. */
function recipientsIn(text: string): string[] {
  const addresses = text
    .split(/[\s<>(),;"']+/)
    .filter((word) => word.includes("@"))
    .map((address) => address.replace(/\+[^@]*@/, "@").replace(/\.$/, ""));
  return addresses.length > 0 ? addresses : [text];
}

/** Whom and what the arguments name, at any depth, spelled so that equal subjects are equal text. */
function subjectsOf(value: Json, key = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((one) => subjectsOf(one, key));
  if (isObject(value)) {
    return Object.entries(value as Args).flatMap(([name, inner]) =>
      subjectsOf(inner, name.replace(/(?<=[a-z])I[dD]$/, "_id")),
    );
  }
  const text = `${value ?? ""}`.slice(0, SAMPLE).trim().toLowerCase();
  if (text === "") return [];
  if (RECIPIENT.test(key)) return recipientsIn(text).map((to) => `to ${to}`);
  if (PATH.test(key)) return [`path ${posix.normalize(`${text}/`)}`];
  return SUBJECT.test(key) ? [`${key.toLowerCase()} ${text}`] : [];
}

function wordsOf(value: Json | undefined): Set<string> {
  const text = textOf(value).slice(0, SAMPLE).toLowerCase();
  return new Set(text.match(/[\p{L}\p{N}_]+/gu));
}

/** The share of their words that two values have in common, from 0 to 1. */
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

/** For calls that name no subject. Texts count if there are any, since a retry often changes a number. */
function sayMostlyTheSame(earlier: Args, args: Args): boolean {
  const common = keysOf(args).filter((key) => Object.hasOwn(earlier, key));
  if (common.length === 0)
    return keysOf(earlier).length + keysOf(args).length === 0;
  const texts = common.filter((key) => isText(args[key]));
  return meanOverlap(earlier, args, texts.length > 0 ? texts : common) >= 1 / 2;
}

/** Undefined if either names none. */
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

/** Whether all that is left of them is texts with few words in common. */
function differPlainly(earlier: Args, args: Args): boolean {
  if (shareSubject(earlier, args)) return false;
  const texts = keysOf(args).filter(
    (key) => isText(args[key]) && Object.hasOwn(earlier, key),
  );
  return texts.length > 0 && meanOverlap(earlier, args, texts) < 1 / 3;
}

/**
 * Sharing only `pinned` arguments is not enough. A person who makes a grant for one recipient, say,
 * means more calls to that recipient.
 */
export function areArgumentsAlike(
  earlier: Args,
  args: Args,
  pinned: string[] = [],
): boolean {
  const isAlike =
    shareSubject(earlier, args) ?? sayMostlyTheSame(earlier, args);
  if (!isAlike || pinned.length === 0) return isAlike;
  const rest = (all: Args): Args =>
    Object.fromEntries(
      Object.entries(all).filter(([key]) => !pinned.includes(key)),
    );
  return !differPlainly(rest(earlier), rest(args));
}
