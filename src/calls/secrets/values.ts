// Values that are no secret even under a secret's name, since they are what a person decides on.
import { holdsMask } from "../mask.ts";
import { isCapitals, isSwitch, type SecretKind } from "./names.ts";

/** Enough of a value to tell what it is. */
const SAMPLE = 300;

const SETTING =
  /^(?:true|false|yes|no|on|off|none|null|nil|undefined|-?[01]|enabled?|disabled?|required?|enforced?|strict|lax|optional|always|never|auto|default|allow|deny|include|omit|same-origin|inherit|read|write|read-only|read-write|str|string|bytes|int|number|bool|boolean|any|unknown)$/i;
const PLACEHOLDER =
  /^(?:\$[A-Z_][A-Z\d_]*|\$[a-z_]+(?:[A-Z][a-z]+)*|\$\d|%\w+%|%s|<[\w -]+>|\{\w*\}|\{\{.*\}\}|\*+|\.{3})$|…$|\$[({]|`/;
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

function isPlace(value: string): boolean {
  if (/(?:^|\/)\.\.(?:\/|$)|\/\*|\*\//.test(value)) return true;
  const start = value.slice(0, SAMPLE);
  if (/^(?:[a-z][a-z\d+]*:\/\/|[a-z]:\\|[.~]\/|\$\w+\/)/i.test(start)) {
    return true;
  }
  if (/\/[\w-]+\.[a-z]{2,4}$/.test(start)) return true;
  const isBase64 = /^[A-Za-z\d+/]{20,}=*$/.test(start) && /[A-Z]/.test(start);
  const isPath = /^\/[^!#%^]*$/.test(start);
  return isPath && !(isBase64 && randomnessOf(start) > 0.2);
}

/** Whether a shell that were given this text would find a command, an option or a path in it. */
function readsAsCommand(value: string): boolean {
  if (/\s(?:--?[a-z]|[.~]*\/)|[;&|<>]\s*[.~]*\/|\$IFS/i.test(value)) {
    return true;
  }
  return value.split(/[;&|(]/).some((part) => PROGRAM.test(part.trim()));
}

export function isAddress(value: string): boolean {
  return ADDRESS.test(value.slice(-SAMPLE));
}

function isSetting(value: string): boolean {
  return SETTING.test(value);
}

/** A setting, a placeholder, a path, a link or a command. */
export function mustBeShown(value: string): boolean {
  return (
    value.trim() === "" ||
    isSetting(value) ||
    holdsMask(value) ||
    PLACEHOLDER.test(value) ||
    isPlace(value) ||
    readsAsCommand(value)
  );
}

/** A password that is a value of its own is seldom run, so it may hold any character. */
export function isPasswordValue(value: string): boolean {
  if (PROGRAM.test(value) && value.includes(" -")) return false;
  const isWords =
    !/\$[({]|`.*`|\s[.~]*\//.test(value) && /[\s`;&|(]/.test(value);
  return (
    !mustBeShown(value) ||
    (isWords && /\w/.test(value) && !holdsMask(value) && !isPlace(value))
  );
}

/** A name that only may hold a secret needs a value that looks like one. */
export function fitsName(value: string, name: string, kind: SecretKind) {
  if (isSwitch(name)) return mixesLettersAndDigits(value);
  if (kind !== "key") return true;
  if (/\s|^[a-z]{1,40}(?:[:.][a-z]{1,40}){1,8}$/.test(value)) return false;
  if (/^[a-z\d+/=]{16,}$/i.test(value) && !value.includes("/")) return true;
  return isCapitals(name)
    ? value.length >= 8 || mixesLettersAndDigits(value)
    : value.length >= 12 && randomnessOf(value.slice(0, SAMPLE)) > 0.15;
}
