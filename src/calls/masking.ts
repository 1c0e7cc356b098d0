import type { Json } from "../input/json.ts";
import { piecesOf, type Range } from "../text/range.ts";
import type { Args, Call, Workspace } from "./call.ts";
import { maskOf } from "./fingerprint.ts";
import { secretsIn } from "./secrets/find.ts";
import { issuedTokens } from "./secrets/issued.ts";
import { secretKindOf } from "./secrets/names.ts";
import {
  fitsName,
  isAddress,
  isPasswordValue,
  mustBeShown,
} from "./secrets/values.ts";

/** Names that mean a secret as a key, though not in running text. */
const SECRET_KEY =
  /(secrets|authorization|cookies?|cv[vc]|cardnumber)$|^(pass|auth|pin|otp)$/;

/** Inside a secret, these say which one it is or what it is for. */
const DESCRIBING_KEY =
  /(name|id|user|email|type|scheme|host|url|path|region|scopes?|to|amount|currency|command|action|operation|method|mode|role)$|^op$/;

/** A path or a recipient may be spelled `token=x`, and is still what a person decides on. */
const TARGET_KEY = /^(to|b?cc|recipient|(file_?)?path)$/i;

const spelling = (key: string) =>
  key
    .slice(-60)
    .toLowerCase()
    .replace(/[^a-z0-9]/g, "");

function kindOf(key: Json | undefined) {
  if (typeof key !== "string") return undefined;
  return SECRET_KEY.test(spelling(key)) ? "secret" : secretKindOf(key);
}

function maskRanges(text: string, ranges: Range[]): string {
  if (ranges.length === 0) return text;
  return piecesOf(text, ranges)
    .map((piece) => (piece.isInside ? maskOf(piece.text) : piece.text))
    .join("");
}

export function maskText(text: string): string {
  return maskRanges(text, secretsIn(text));
}

function isSecretUnder(name: string, value: string): boolean {
  const kind = kindOf(name);
  if (!kind || !fitsName(value, name, kind)) return false;
  // A file of credentials or a key has all kinds of characters in it, and is none of those things.
  if (/^\{\s*"|^-----BEGIN /.test(value)) return true;
  if (kind === "password") return isPasswordValue(value);
  return !mustBeShown(value) && !isAddress(value);
}

/** In `["docker", "login", "-p", "…"]` a word is a secret by the words before it. */
function maskWords(words: string[]): string[] {
  const ends = new Map(secretsIn(words.join(" ")));
  let start = 0;
  return words.map((word) => {
    const isSecret = ends.get(start) === start + word.length;
    start += word.length + 1;
    return isSecret ? maskOf(word) : maskText(word);
  });
}

/** `name` is the secret's name that the value stands under, if any. */
function maskValue(value: Json, name?: string): Json {
  if (value === null || typeof value === "boolean") return value;
  if (Array.isArray(value)) {
    return !name && value.every((one) => typeof one === "string")
      ? maskWords(value)
      : value.map((one) => maskValue(one, name));
  }
  if (typeof value === "object") return maskObject(value, name);
  if (name && isSecretUnder(name, String(value))) return maskOf(String(value));
  return typeof value === "string" ? maskText(value) : value;
}

function maskObject(object: Args, outer?: string): Args {
  // Headers and variables often come as { name: "DB_PASSWORD", value: "..." }.
  const paired = [object.name, object.key, object.Name, object.Key].find(
    kindOf,
  );
  const nameOf = (key: string) => {
    const kind = kindOf(key);
    if (kind) return kind === "key" ? (outer ?? key) : key;
    if (paired && /^value$/i.test(key)) return String(paired);
    return outer && !DESCRIBING_KEY.test(spelling(key)) ? outer : undefined;
  };
  const entries = Object.entries(object).map(([key, value]) => {
    // A key that was typed to look like the mask must stay another key.
    let shown = maskText(key);
    while (shown !== key && Object.hasOwn(object, shown)) shown += "#";
    const isTarget =
      TARGET_KEY.test(key) &&
      typeof value === "string" &&
      !/[?\s]|:\/\//.test(value);
    if (isTarget) return [shown, maskRanges(value, [...issuedTokens(value)])];
    return [shown, maskValue(value, nameOf(key))];
  });
  return Object.fromEntries(entries);
}

/** A copy with every secret replaced by a mask, found by its key's name or by its shape. */
export function maskArgs(args: Args): Args {
  return maskObject(args);
}

export function maskOptional(text: string | undefined): string | undefined {
  return text && maskText(text);
}

function maskWorkspace({ root, home, branch }: Workspace): Workspace {
  return {
    root: maskText(root),
    home: maskOptional(home),
    branch: maskOptional(branch),
  };
}

/** All of a call but its arguments, as it may be stored. */
export function maskNames(call: Call): Omit<Call, "args"> {
  return {
    agent: call.agent,
    requester: maskOptional(call.requester),
    connector: maskText(call.connector),
    action: maskText(call.action),
    account: maskOptional(call.account),
    risk: call.risk,
    hook: call.hook,
    workspace: call.workspace && maskWorkspace(call.workspace),
  };
}
