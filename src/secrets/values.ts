// Values that are no secret even under a secret's name, since they are what a person decides on.
import type { Range } from "../text/range.ts";
import { holdsMask } from "./mask.ts";
import {
  isCapitals,
  isSwitch,
  type SecretKind,
  secretKindOf,
  wordsOf,
} from "./names.ts";
import { WORDING } from "./vocabulary.ts";

/** Enough of a value to tell what it is. */
const SAMPLE = 300;

const SETTING =
  /^(?:true|false|yes|no|on|off|none|null|nil|undefined|-?[01]|enabled?|disabled?|required?|enforced?|strict|lax|optional|always|never|auto|default|allow|deny|include|omit|same-origin|inherit|read|write|read-only|read-write|str|string|bytes|int|number|bool|boolean|any|unknown|anonymous|public|basic|bearer|oauth2?|oidc|saml|jwt|production|staging|development)$/i;
const NUMBERS = String.raw`v?\d{1,4}(?:\.(?:\d{1,4}|[x*])){0,3}(?:-[a-z]{1,10}[.\d]{0,10})?(?:\+\w{1,8})?`;
const VERSION = new RegExp(
  String.raw`^(?!\d{3,}$)(?:(?:[\^~<>=]{1,2} ?)?${NUMBERS}(?:[ ,|]{1,4}|$)){1,4}$|^(?:latest|next|alpha|beta|canary)$|^(?:workspace|catalog|npm|github|file|link):`,
);
/** A currency's symbol, or the address of its contract. */
const COIN = /^(?:\d?[a-z]{0,3}[A-Z]{2,6}(?:\.e)?|0x[\da-fA-F]{40})$/;
const HOST =
  /^(?:(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,12}|\d{1,3}(?:\.\d{1,3}){3}|localhost)(?:[:/]\d{1,5})?$|^0x[\da-fA-F]{40}$/;
const WORDS =
  /^[¿¡]?\p{L}(?:[\p{L}\p{M} '’.,?!:()…。、？！-]|\b\d{1,3}\b){0,300}$/u;
const PLACEHOLDER =
  /^(?:\$[A-Z_][A-Z\d_]*|\$[a-z_]+(?:[A-Z][a-z]+)*|\$\d|%\w+%|%s|<[\w -]+>|\{\w*\}|\{\{.*\}\}|\*+|\.{3}|…)$/;
const EXPANDS = /…$|\$[({]|`/;
const ADDRESS =
  /@(?:(?:[\p{L}\d-]+\.)+\p{L}{2,}|\d+(?:\.\d+){3}|localhost)(?:[:/,> ]|$)/u;
const PROGRAM =
  /^(?:sudo|rm|rmdir|mv|cp|dd|mkfs|shred|chmod|chown|kill|killall|pkill|reboot|shutdown|halt|poweroff|curl|wget|nc|ssh|scp|sh|bash|zsh|eval|exec|python3?|node|perl|git|npm|npx|docker|kubectl|terraform|systemctl|drop|delete|truncate)(?: |$)/i;

export function mixesLettersAndDigits(text: string): boolean {
  return text.length >= 6 && /\d/.test(text) && /[a-z]/i.test(text);
}

/** How often the text switches between digits, small letters and capitals. Base64 has about 0.4, words near 0. */
export function randomnessOf(text: string): number {
  const switches = text.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[a-zA-Z])/g);
  return (switches?.length ?? 0) / text.length;
}

function startsAsPlace(value: string): boolean {
  const start = value.slice(0, SAMPLE);
  if (
    /^(?:[a-z][a-z\d+]*:\/\/|[a-z]:\\|(?:\.\.?|~)\/|\$\w+\/|arn:aws)/i.test(
      start,
    )
  ) {
    return true;
  }
  const isBase64 = /^[A-Za-z\d+/]{20,}=*$/.test(start) && /[A-Z]/.test(start);
  const isPath = /^\/[^!#%^]*$/.test(start);
  return isPath && !(isBase64 && randomnessOf(start) > 0.2);
}

function isPlace(value: string): boolean {
  return (
    startsAsPlace(value) ||
    /(?:^|\/)\.\.(?:\/|$)|\/\*|\*\//.test(value) ||
    /\/[\w-]+\.[a-z]{2,4}$/.test(value.slice(0, SAMPLE))
  );
}

/** Whether a shell that were given this text would find a command, an option or a path in it. */
export function readsAsCommand(value: string): boolean {
  if (/\s(?:--?[a-z]|[.~]*\/)|[;&|<>]\s*[.~]*\/|\$IFS/i.test(value)) {
    return true;
  }
  return value.split(/[;&|(]/).some((part) => PROGRAM.test(part.trim()));
}

export function isAddress(value: string): boolean {
  return ADDRESS.test(value.slice(-SAMPLE));
}

function isNoSecret(value: string): boolean {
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
    isNoSecret(value) ||
    EXPANDS.test(value) ||
    isPlace(value) ||
    readsAsCommand(value)
  );
}

/** `Zq8x4417`, `p@ss!word`. Plain words do not, even when joined as in `prod/db-2` or `m5.large`. */
export function looksSecret(value: string): boolean {
  const sample = value.slice(0, SAMPLE);
  const isOdd = (run: string) =>
    mixesLettersAndDigits(run) ||
    (run.length >= 24 && new Set(run).size > 4) ||
    (run.length >= 12 && randomnessOf(run) > 0.2);
  return (
    sample.split(/[^a-z\d]+/i).some(isOdd) ||
    (/^\S{8,}$/.test(sample) && /\w[!#%^*&@$]/.test(sample))
  );
}

/** Too long and mixed for a person to have chosen it as a name. */
export function looksRandom(value: string): boolean {
  const isMixed = randomnessOf(value.slice(0, SAMPLE)) > 0.15;
  return value.length >= 16 && isMixed && looksSecret(value);
}

/** `prod/db-2`, `STRIPE_KEY`: what a secret may be called. */
export function isName(value: string): boolean {
  const isJoined = /^[a-z][a-z\d]{0,9}(?:[-_/.][a-z\d]{1,10}){1,8}$/.test(
    value,
  );
  const isOdd = isJoined
    ? looksRandom(value) && !/[a-z]{4}/.test(value)
    : looksSecret(value);
  return /^[a-z][\w./:-]{0,200}$/i.test(value) && !isOdd;
}

/** A recipient, a server, a file below the folder, or an option. */
export function isTarget(value: string): boolean {
  const isFile = /^@|^[a-z\d_.-]+(?:\/[\w.-]+)+\/?$/.test(value);
  return (
    (isAddress(value) && !/\s/.test(value)) ||
    HOST.test(value) ||
    (isFile && !looksRandom(value)) ||
    /^--[a-z]/.test(value)
  );
}

/** Letters of any script, with a sentence's punctuation. */
export function isWords(value: string): boolean {
  return WORDS.test(value) && !looksSecret(value);
}

/** A label or a message that stands under a secret's name: `"forgotPassword": "Lost it?"`. */
export function isWording(value: string, name: string): boolean {
  if (/^[a-z]/.test(value) || !isWords(value)) return false;
  const [words, label] = [wordsOf(value), wordsOf(name)];
  if (/^[!-~]+$/.test(value)) return !isCapitals(name) && words === label;
  if (isCapitals(name)) return false;
  if (words === label || WORDING.anywhere.test(label)) return true;
  // A password may be a sentence too, but seldom one about passwords.
  const isAboutIt = words.includes(label.replace(/.* /, ""));
  const isForPeople =
    isAboutIt || /^confirm/.test(label) || secretKindOf(name) !== "password";
  return isForPeople && WORDING.anywhere.test(words);
}

/** Whether the value is one that a name of this kind would have if it held a secret. */
export function fitsName(value: string, name: string, kind: SecretKind) {
  if (isWording(value, name)) return false;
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
    : value.length >= 12 && randomnessOf(value.slice(0, SAMPLE)) > 0.15;
}

/** What lies before the first substitution or operator, and after the last substitution. */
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
 * What to mask of one value that is known to be a secret: all of it, but for what a shell would run.
 * A password is seldom run, so it may hold any punctuation.
 */
export function secretPartsOf(value: string, isPassword: boolean): Range[] {
  if (isPassword && /^[<{]\w+[>}]$/.test(value) && looksSecret(value)) {
    return [[0, value.length]];
  }
  if (isNoSecret(value) || (isPassword ? startsAsPlace : isPlace)(value)) {
    return [];
  }
  const opening = value.search(/[$<>]\(|\$\{|`/);
  const isSubstituted =
    opening >= 0 && /[\s)}`]|\$IFS/.test(value.slice(opening + 1));
  const isCommand = isPassword
    ? (PROGRAM.test(value) && value.includes(" -")) || /\s[.~]*\//.test(value)
    : readsAsCommand(value);
  return isSubstituted || isCommand
    ? partsAroundCommand(value)
    : [[0, value.length]];
}

/** The same for a secret that no quotes protect. What follows an operator may be a command, unless it is random. */
export function unquotedPartsOf(value: string): Range[] {
  const [beforeSubstitution = ""] = value.split(/\$[({]|`/, 1);
  return [...beforeSubstitution.matchAll(/[^;&|<>()]+/g)]
    .filter(({ 0: part, index }) => index === 0 || looksRandom(part))
    .filter(({ 0: part }) => !mustBeShown(part))
    .map(({ 0: part, index }) => [index, index + part.length]);
}
