import type { Json } from "../input/json.ts";
import type { Args } from "./call.ts";

type Found = [path: string, value: Json | undefined];

const INDEX = /^\d+$/;
export const RECIPIENT_KEY = /^(?:to|b?cc)$/i;

const isBlank = (value: Json | undefined) =>
  [value].flat().every((one) => (one ?? "") === "");

/** As in a policy's condition, a path visits every item of a list, and `to` also brings `cc` and `bcc`. */
function find(value: Json | undefined, path: string[], at: string[]): Found[] {
  const [key, ...rest] = path;
  if (key === undefined) return [[at.join("."), value]];
  if (typeof value !== "object" || value === null || isBlank(value)) {
    return [[at.join("."), undefined]];
  }
  if (Array.isArray(value)) {
    if (key === "length") return find(value.length, rest, [...at, key]);
    if (INDEX.test(key)) return find(value[Number(key)], rest, [...at, key]);
    return value.flatMap((one, index) => find(one, path, [...at, `${index}`]));
  }
  const isCopy = (other: string) =>
    other !== key && RECIPIENT_KEY.test(other) && !isBlank(value[other]);
  const copies =
    key.toLowerCase() === "to" ? Object.keys(value).filter(isCopy).sort() : [];
  return [key, ...copies].flatMap((one) =>
    find(Object.hasOwn(value, one) ? value[one] : null, rest, [...at, one]),
  );
}

/** Each value that a dot path leads to, with its own path. */
export function argumentsAt(args: Args, path: string): Found[] {
  return find(args, path.split("."), []);
}

/** The values at these paths. Undefined if one is missing, since a grant for "no recipient" would restrict nothing. */
export function valuesAt(args: Args, paths: string[]) {
  const found = paths.flatMap((path) => argumentsAt(args, path));
  if (found.some(([, value]) => (value ?? null) === null)) return undefined;
  return found as [path: string, value: Json][];
}
