// Tells secrets from the values that must stay visible even under a secret's name, because a person needs them to decide.
import { anyEntry, exactPattern } from "../input/catalogue.ts";
import type { Range } from "../text/range.ts";
import { holdsMask } from "./mask.ts";
import { rangeOf, spansIn } from "./matches.ts";
import {
  isCapitals,
  isSwitch,
  type SecretKind,
  secretKindOf,
  wordsOf,
} from "./names.ts";
import { WORDING } from "./vocabulary.ts";

/** Only this many characters of a long value are examined. */
const SAMPLE_LENGTH = 300;

const SETTING = exactPattern("masks.settings", "i");
const NUMBERS = String.raw`v?\d{1,4}(?:\.(?:\d{1,4}|[x*])){0,3}(?:-[a-z]{1,10}[.\d]{0,10})?(?:\+\w{1,8})?`;
const VERSION = new RegExp(
  String.raw`^(?!\d{3,}$)(?:(?:[\^~<>=]{1,2} ?)?${NUMBERS}(?:[ ,|]{1,4}|$)){1,4}$|^(?:latest|next|alpha|beta|canary)$|^(?:workspace|catalog|npm|github|file|link):`,
);
/** A currency's symbol, or the address of its contract. */
const COIN = /^(?:\d?[a-z]{0,3}[A-Z]{2,6}(?:\.e)?|0x[\da-fA-F]{40})$/;
const HOST =
  /^(?:(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,12}|\d{1,3}(?:\.\d{1,3}){3}|localhost)(?:[:/]\d{1,5})?$|^0x[\da-fA-F]{40}$/;
const PROSE =
  /^[¿¡]?\p{L}(?:[\p{L}\p{M} '’.,?!:()…。、？！-]|\b\d{1,3}\b){0,300}$/u;
const PLACEHOLDER =
  /^(?:\$[A-Z_][A-Z\d_]*|\$[a-z_]+(?:[A-Z][a-z]+)*|\$\d|%\w+%|%s|<[\w -]+>|\{\w*\}|\{\{.*\}\}|\*+|\.{3}|…)$/;
const PATH_OR_URL_START =
  /^(?:[a-z][a-z\d+]*:\/\/|[a-z]:\\|(?:\.\.?|~)\/|\$\w+\/|arn:aws)/i;
const EXPANDS = /…$|\$[({]|`/;
const EMAIL_ADDRESS =
  /@(?:(?:[\p{L}\d-]+\.)+\p{L}{2,}|\d+(?:\.\d+){3}|localhost)(?:[:/,> ]|$)/u;
const PROGRAM = new RegExp(`^${anyEntry("masks.commands")}(?: |$)`, "i");

export function mixesLettersAndDigits(text: string): boolean {
  return text.length >= 6 && /\d/.test(text) && /[a-z]/i.test(text);
}

/** How often the text switches between digits, small letters and capitals. Base64 has about 0.4, words near 0. */
export function randomnessOf(text: string): number {
  const switches = text.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[a-zA-Z])/g);
  return (switches?.length ?? 0) / text.length;
}

function startsAsPathOrUrl(value: string): boolean {
  const start = value.slice(0, SAMPLE_LENGTH);
  if (PATH_OR_URL_START.test(start)) return true;
  const isBase64 = /^[A-Za-z\d+/]{20,}=*$/.test(start) && /[A-Z]/.test(start);
  const isPath = /^\/[^!#%^]*$/.test(start);
  return isPath && !(isBase64 && randomnessOf(start) > 0.2);
}

function isPathOrUrl(value: string): boolean {
  return (
    startsAsPathOrUrl(value) ||
    /(?:^|\/)\.\.(?:\/|$)|\/\*|\*\//.test(value) ||
    /\/[\w-]+\.[a-z]{2,4}$/.test(value.slice(0, SAMPLE_LENGTH))
  );
}

/** Whether a shell would find a command, an option or a path in this text. */
export function looksLikeCommand(value: string): boolean {
  if (/\s(?:--?[a-z]|[.~]*\/)|[;&|<>]\s*[.~]*\/|\$IFS/i.test(value)) {
    return true;
  }
  return value.split(/[;&|(]/).some((part) => PROGRAM.test(part.trim()));
}

export function isEmailAddress(value: string): boolean {
  return EMAIL_ADDRESS.test(value.slice(-SAMPLE_LENGTH));
}

function isPlainValue(value: string): boolean {
  return (
    value.trim() === "" ||
    SETTING.test(value) ||
    VERSION.test(value) ||
    PLACEHOLDER.test(value) ||
    holdsMask(value)
  );
}

/** A setting, a version, a placeholder, a path, a link or a command. */
export function mustBeShown(value: string): boolean {
  return (
    isPlainValue(value) ||
    EXPANDS.test(value) ||
    isPathOrUrl(value) ||
    looksLikeCommand(value)
  );
}

/** True for `Zq8x4417` and `p@ss!word`. False for plain words, even when joined as in `prod/db-2` or `m5.large`. */
export function looksSecret(value: string): boolean {
  const sample = value.slice(0, SAMPLE_LENGTH);
  const isIrregular = (run: string) =>
    mixesLettersAndDigits(run) ||
    (run.length >= 24 && new Set(run).size > 4) ||
    (run.length >= 12 && randomnessOf(run) > 0.2);
  return (
    sample.split(/[^a-z\d]+/i).some(isIrregular) ||
    (/^\S{8,}$/.test(sample) && /\w[!#%^*&@$]/.test(sample))
  );
}

/** Whether the value is too long and irregular for a person to have chosen it as a name. */
export function looksRandom(value: string): boolean {
  const isMixed = randomnessOf(value.slice(0, SAMPLE_LENGTH)) > 0.15;
  return value.length >= 16 && isMixed && looksSecret(value);
}

/** Whether the value could be the name of a secret, such as `prod/db-2` or `STRIPE_KEY`. */
export function isName(value: string): boolean {
  const isJoined = /^[a-z][a-z\d]{0,9}(?:[-_/.][a-z\d]{1,10}){1,8}$/.test(
    value,
  );
  const isIrregular = isJoined
    ? looksRandom(value) && !/[a-z]{4}/.test(value)
    : looksSecret(value);
  return /^[a-z][\w./:-]{0,200}$/i.test(value) && !isIrregular;
}

/** Whether the value is a recipient, a server, a relative path or an option. */
export function isTarget(value: string): boolean {
  const isFile = /^@|^[a-z\d_.-]+(?:\/[\w.-]+)+\/?$/.test(value);
  return (
    (isEmailAddress(value) && !/\s/.test(value)) ||
    HOST.test(value) ||
    (isFile && !looksRandom(value)) ||
    /^--[a-z]/.test(value)
  );
}

/** Letters of any script, with a sentence's punctuation. */
export function isProse(value: string): boolean {
  return PROSE.test(value) && !looksSecret(value);
}

/** Whether the value is a label or a message under a secret's name, as in `"forgotPassword": "Lost it?"`. */
export function isUiText(value: string, name: string): boolean {
  if (/^[a-z]/.test(value) || !isProse(value)) return false;
  const [words, label] = [wordsOf(value), wordsOf(name)];
  if (/^[!-~]+$/.test(value)) return !isCapitals(name) && words === label;
  if (isCapitals(name)) return false;
  if (words === label || WORDING.test(label)) return true;
  // A password may be a sentence too, but seldom one about passwords.
  const isAboutIt = words.includes(label.replace(/.* /, ""));
  const isForPeople =
    isAboutIt || /^confirm/.test(label) || secretKindOf(name) !== "password";
  return isForPeople && WORDING.test(words);
}

/** Whether the value has the form of a secret of this kind. */
export function fitsName(value: string, name: string, kind: SecretKind) {
  if (isUiText(value, name)) return false;
  if (isSwitch(name)) return mixesLettersAndDigits(value);
  switch (kind) {
    case "password":
      return true;
    case "secret":
      return !(/token$/i.test(name) && COIN.test(value));
    case "code":
      return (
        /^\d[\d -]{2,22}$/.test(value) ||
        (/^\w+$/.test(value) && mixesLettersAndDigits(value))
      );
    case "mention":
      return looksRandom(value) && !isTarget(value) && !/\s/.test(value);
    case "key":
      return looksLikeKey(value, name);
  }
}

function looksLikeKey(value: string, name: string): boolean {
  if (/\s|^[a-z]{1,40}(?:[:.][a-z]{1,40}){1,8}$/.test(value)) return false;
  if (/^[a-z\d+=]{16,}$/i.test(value)) return true;
  return isCapitals(name)
    ? value.length >= 8 || mixesLettersAndDigits(value)
    : value.length >= 12 && randomnessOf(value.slice(0, SAMPLE_LENGTH)) > 0.15;
}

/** The parts of a value before its first substitution or operator, and after its last substitution. */
function partsAroundCommand(value: string): Range[] {
  const head = /^[^\s;&|<>()`$]+(?=[;&|<>`$])/.exec(value)?.[0] ?? "";
  const closed = Math.max(...[..."})`"].map((one) => value.lastIndexOf(one)));
  const tail = closed < 0 ? "" : value.slice(closed + 1);
  const parts: Range[] = [];
  if (head && !mustBeShown(head)) parts.push([0, head.length]);
  if (/^[\w!#%^*+=@.-]+$/.test(tail) && /\d/.test(tail) && !isTarget(tail)) {
    parts.push([closed + 1, value.length]);
  }
  return parts;
}

/**
 * The parts to mask of a value that is known to be a secret: all of it, except what a shell would run.
 * A password may contain any punctuation, so it must look more clearly like a command to be shown.
 */
export function secretPartsOf(value: string, isPassword: boolean): Range[] {
  if (isPassword && /^[<{]\w+[>}]$/.test(value) && looksSecret(value)) {
    return [[0, value.length]];
  }
  const isPath = isPassword ? startsAsPathOrUrl(value) : isPathOrUrl(value);
  if (isPath || isPlainValue(value)) return [];
  const opening = value.search(/[$<>]\(|\$\{|`/);
  const isSubstituted =
    opening >= 0 && /[\s)}`]|\$IFS/.test(value.slice(opening + 1));
  const isCommand = isPassword
    ? (PROGRAM.test(value) && value.includes(" -")) || /\s[.~]*\//.test(value)
    : looksLikeCommand(value);
  return isSubstituted || isCommand
    ? partsAroundCommand(value)
    : [[0, value.length]];
}

/** The parts to mask of an unquoted secret. Text after an operator may be a command, so it is shown unless it looks random. */
export function unquotedPartsOf(value: string): Range[] {
  const [beforeSubstitution = ""] = value.split(/\$[({]|`/, 1);
  return spansIn(beforeSubstitution, /[^;&|<>()]+/g)
    .filter(({ text, pos }) => pos === 0 || looksRandom(text))
    .filter(({ text }) => !mustBeShown(text))
    .map(rangeOf);
}
