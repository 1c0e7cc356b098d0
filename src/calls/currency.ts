// Which currency a call's amount is in, as far as its arguments tell.
import { isObject, type Json } from "../input/json.ts";
import { argumentsAt } from "./arguments-at.ts";
import type { Args } from "./call.ts";

export const CURRENCY_KEY = /(?:currency(?:[_-]?(?:code|iso|id))?|ccy)$/i;

const namesOne = (value: Json) =>
  (value ?? "") !== "" && typeof value !== "boolean";

/** The arguments that name a currency beside an amount or above it, or else anywhere, each with its dot path. */
export function currencyArguments(args: Args, amountPath: string) {
  const keys = amountPath.split(".");
  const found = new Map<string, Json>();
  const look = (prefix: string, value: Json | undefined): void => {
    if (Array.isArray(value)) {
      for (const [index, item] of value.entries()) {
        if (isObject(item)) look(`${prefix}${index}.`, item);
      }
    } else if (isObject(value)) {
      for (const [key, named] of Object.entries(value)) {
        if (CURRENCY_KEY.test(key) && namesOne(named))
          found.set(prefix + key, named);
      }
    }
  };
  look("", args);
  for (let depth = 1; depth < keys.length; depth++) {
    const parents = argumentsAt(args, keys.slice(0, depth).join("."));
    for (const [path, parent] of parents) look(`${path}.`, parent);
  }
  const lookBelow = (prefix: string, value: Json): void => {
    if (typeof value !== "object" || value === null) return;
    if (isObject(value)) look(prefix, value);
    for (const [key, inner] of Object.entries(value))
      lookBelow(`${prefix}${key}.`, inner);
  };
  if (found.size === 0) lookBelow("", args);
  return [...found];
}

/** Their different values, in capitals. One that is no text is like no currency's code. */
export function currenciesOf(args: Args, amountPath: string): string[] {
  const codes = currencyArguments(args, amountPath).map(([, value]) =>
    typeof value === "string"
      ? value.trim().toUpperCase()
      : JSON.stringify(value),
  );
  return [...new Set(codes)];
}
