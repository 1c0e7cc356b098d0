// How the policy wants a tool's calls shown to people: a headline, and amounts and times in
// readable form. A hold stores these settings, and the words are made from them each time it is
// shown.

import { z } from "zod";
import type { Json } from "../input/json.ts";
import { shorten } from "../text/shorten.ts";
import type { Args } from "./call.ts";
import { describeEdits, type Edit } from "./edit.ts";
import { formatMoney, type Unit, unitOf } from "./money.ts";

export const FORMATS = ["cents", "money", "unix_time"] as const;

export const formatShape = z.object({
  as: z.enum(FORMATS),
  /** Used if the call has no `currency` beside the amount. */
  currency: z.string().optional(),
});
export type Format = z.output<typeof formatShape>;

export interface Display {
  /** Templates such as `Refund {amount} to {customer}`. The first that the call can fill is used. */
  headlines: string[];
  /** By an argument's dot path. */
  formats: Record<string, Format>;
}

/** A string is the policy's or the desk's own text. A `value` is the agent's, and must be shown as untrusted. */
export type HeadlinePart = string | { value: string };

export const PLACEHOLDER = /\{\s*([\w-]+(?:\.[\w-]+)*)\s*\}/;
const LONGEST_VALUE = 60;
const LAST_UNIX_TIME = 1e11;

function memberOf(value: Json | undefined, key: string): Json | undefined {
  const has = typeof value === "object" && value && Object.hasOwn(value, key);
  return has ? (value as Args)[key] : undefined;
}

const valueAt = (args: Args, path: string[]) =>
  path.reduce<Json | undefined>(memberOf, args);

/** A format's path has no list indexes, so they are left out here. */
function formatAt({ formats }: Display, path: string[]): Format | undefined {
  const name = path.filter((key) => !/^\d+$/.test(key)).join(".");
  return Object.hasOwn(formats, name) ? formats[name] : undefined;
}

/** The currency that the call names nearest to the amount. */
function currencyNear(args: Args, path: string[]): Json | undefined {
  for (let depth = path.length - 1; depth >= 0; depth--) {
    const near = Object.entries(valueAt(args, path.slice(0, depth)) ?? {});
    const named = near.filter(([key]) => /^currency(_?code)?$/i.test(key));
    if (named.length > 0) return named.length === 1 ? named[0]?.[1] : null;
  }
  return undefined;
}

function unitAt(format: Format, args: Args, path: string[]): Unit | undefined {
  const own = currencyNear(args, path);
  const currency = own === undefined ? format.currency : own;
  return typeof currency === "string"
    ? unitOf(currency, format.as === "cents")
    : undefined;
}

/** The number at this path as money or as a time. Undefined if it has no format, or is not a plain number. */
export function formatted(
  display: Display,
  args: Args,
  path: string[],
  value = valueAt(args, path),
) {
  const format = formatAt(display, path);
  if (!format || typeof value === "object") return undefined;
  const number = String(value);
  if (!/^-?(?:0|[1-9]\d{0,14})(?:\.\d{1,8})?$/.test(number)) return undefined;
  if (format.as === "unix_time") {
    if (Math.abs(Number(number)) > LAST_UNIX_TIME) return undefined;
    const time = new Date(Number(number) * 1000).toISOString();
    return time.replace("T", " ").replace(/\.\d+Z$/, " UTC");
  }
  const unit = unitAt(format, args, path);
  return unit && formatMoney(number, unit);
}

/** A value that the policy shows as money. */
export interface Amount {
  /** Its dot path, with any list indexes. */
  path: string;
  value: string | number;
  isInCents: boolean;
  /** Missing if its currency cannot be read for sure. */
  unit?: Unit;
  /** Such as `$840.00`. Missing if the value or its currency cannot be read for sure. */
  reading?: string;
}

/** The value at this path, with each amount in it replaced. */
export function mapAmounts(
  display: Display | undefined,
  args: Args,
  path: string[],
  replace: (amount: Amount) => Json,
): Json {
  const value = valueAt(args, path) ?? null;
  if (!display || value === null || typeof value === "boolean") return value;
  if (typeof value === "object") {
    const inner = (key: string) =>
      mapAmounts(display, args, [...path, key], replace);
    return Array.isArray(value)
      ? value.map((_item, at) => inner(String(at)))
      : Object.fromEntries(Object.keys(value).map((key) => [key, inner(key)]));
  }
  const format = formatAt(display, path);
  if (!format || format.as === "unix_time") return value;
  return replace({
    path: path.join("."),
    value,
    isInCents: format.as === "cents",
    unit: unitAt(format, args, path),
    reading: formatted(display, args, path),
  });
}

/** The amounts at this path, or inside the value there. */
export function amountsIn(
  display: Display | undefined,
  args: Args,
  path: string[] = [],
): Amount[] {
  const amounts: Amount[] = [];
  mapAmounts(display, args, path, (amount) => amounts.push(amount));
  return amounts;
}

/** The arguments with each amount as money, for a list. A card shows the exact value too. */
export function withMoney(display: Display | undefined, args: Args): Args {
  return mapAmounts(
    display,
    args,
    [],
    ({ reading, value }) => reading ?? value,
  ) as Args;
}

/** `amount from $840.00 to $90.00`. `args` supply the currency. */
export function describeEditsAsMoney(
  display: Display | undefined,
  args: Args,
  edits: Edit[],
  longest?: number,
): string {
  return describeEdits(
    edits,
    longest,
    (path, value) =>
      display && formatted(display, args, path.split("."), value),
  );
}

function fill(display: Display, args: Args, name: string) {
  const path = name.split(".");
  if (formatAt(display, path)) return formatted(display, args, path);
  const items = [valueAt(args, path) ?? ""].flat();
  if (items.some((item) => typeof item === "object")) return undefined;
  const value = shorten(items.join(", "), LONGEST_VALUE);
  return value.trim() === "" ? undefined : { value };
}

export function headlineOf(
  display: Display | undefined,
  args: Args,
): HeadlinePart[] | undefined {
  if (!display) return undefined;
  for (const template of display.headlines) {
    const parts = template
      .split(PLACEHOLDER)
      .map((piece, at) => (at % 2 ? fill(display, args, piece) : piece));
    if (parts.every((part) => part !== undefined)) return parts;
  }
  return undefined;
}

/** Whether a value is one word or address, which cannot be mistaken for the headline's own words. */
export function isPlainValue(value: string): boolean {
  return /^[a-z\d](?:[\w.+@/-]*[a-z\d])?$/i.test(value);
}

/** The headline as plain text, for lists. Nothing is ever approved from it. */
export function headlineText(display: Display | undefined, args: Args) {
  return headlineOf(display, args)
    ?.map((part) => {
      if (typeof part === "string") return part;
      return isPlainValue(part.value) ? part.value : JSON.stringify(part.value);
    })
    .join("");
}
