// Amounts of money: how they are shown, how a typed one is parsed, and which currency a call is in.

import { isObject, type Json } from "../input/json.ts";
import { Refusal } from "../refusal.ts";
import { argumentsAt } from "./arguments-at.ts";
import type { Args } from "./call.ts";

// Decimal places follow ISO 4217. Those of Intl are meant for display, and differ for several currencies.
const NO_DECIMALS = /BIF|CLP|DJF|GNF|JPY|KMF|KRW|PYG|RWF|VND|VUV|XAF|XOF|XPF/;
const THREE_DECIMALS = /BHD|IQD|JOD|KWD|LYD|OMR|TND/;
/** Payment services disagree on the smallest unit of these, so a guess could be wrong a hundredfold. */
const DISPUTED = /ISK|MGA|UGX/;

/** The unit in which an agent gives an amount. */
export interface Unit {
  /** An ISO 4217 code, in capitals. */
  currency: string;
  /** How many decimal places the currency has. */
  places: number;
  isInCents: boolean;
}

// Intl is slow to list its currencies and to make a format, and a search reads thousands of amounts.
let currencies: Set<string> | undefined;
const formats = new Map<string, Intl.NumberFormat>();

export function isCurrency(code: string): boolean {
  currencies ??= new Set(Intl.supportedValuesOf("currency"));
  return currencies.has(code.toUpperCase());
}

/** Undefined if amounts in this currency cannot be read for sure. */
export function unitOf(code: string, isInCents: boolean): Unit | undefined {
  const currency = code.toUpperCase();
  if (!isCurrency(currency)) return undefined;
  if (isInCents && DISPUTED.test(currency)) return undefined;
  let places = THREE_DECIMALS.test(currency) ? 3 : 2;
  if (NO_DECIMALS.test(currency)) places = 0;
  return { currency, places, isInCents };
}

function formatNumber(
  amount: string,
  { places, isInCents }: Unit,
  options: Intl.NumberFormatOptions,
): string {
  const exact = `${amount}e-${isInCents ? places : 0}` as `${number}`;
  const all = {
    ...options,
    minimumFractionDigits: places,
    maximumFractionDigits: 8,
  };
  const key = JSON.stringify(all);
  const format = formats.get(key) ?? new Intl.NumberFormat("en-US", all);
  formats.set(key, format);
  return format.format(exact);
}

/** `$840.00`, never rounded. Undefined for a fraction of a cent. */
export function formatMoney(amount: string, unit: Unit): string | undefined {
  if (unit.isInCents && amount.includes(".")) return undefined;
  const options = { style: "currency", currency: unit.currency } as const;
  return formatNumber(amount, unit, options).replace(/\s/g, " ");
}

/** `840.00`, as a form shows it. */
export function plainMoney(amount: string, unit: Unit): string {
  return formatNumber(amount, unit, { useGrouping: false });
}

/** A minus, a number, and the currency's sign or code on either side of it. */
const TYPED = /^(-?)([^\d\s.,-]*) ?(-?)([\d.,]*\d) ?([^\d\s.,-]*)$/;
/** A comma groups thousands only where it cannot be a decimal comma: before a point or another comma. */
const NUMBER = /^(\d*|[1-9]\d{0,2}(?:,\d{3})+(?=[.,])(?:,\d{3})?)(?:\.(\d+))?$/;
const MAX_DIGITS = 15;

/** The currency's code and its symbols, in capitals. */
function signsOf({ currency }: Unit): string[] {
  const symbols = (["symbol", "narrowSymbol"] as const).flatMap(
    (currencyDisplay) => {
      const options = { style: "currency", currency, currencyDisplay } as const;
      const parts = new Intl.NumberFormat("en-US", options).formatToParts(0);
      return parts.filter(({ type }) => type === "currency");
    },
  );
  return [currency, ...symbols.map(({ value }) => value.toUpperCase())];
}

/**
 * Parses money that a person typed, and returns its digits in the agent's unit. Text that could
 * mean two amounts is refused, with a message that follows on from the argument's name. `places` is
 * how many decimals may be typed.
 */
export function readMoney(
  text: string,
  unit: Unit,
  places = unit.places,
): string {
  const { currency, isInCents } = unit;
  const example = unit.places > 0 ? (1234.5).toFixed(unit.places) : "1234";
  const refusal = (problem: string) =>
    new Refusal("invalid", `${problem} Write it like ${example}.`);

  const [, minus, prefix, innerMinus, number, suffix] =
    TYPED.exec(text.trim().replace(/\s+/g, " ")) ?? [];
  if (!number || (minus && innerMinus))
    throw refusal(`must be an amount of ${currency}.`);
  const signs = signsOf(unit);
  if ([prefix, suffix].some((one) => one && !signs.includes(one.toUpperCase())))
    throw refusal(
      `must be an amount of ${currency}, with no other sign or word.`,
    );

  const [, grouped, decimals = ""] = NUMBER.exec(number) ?? [];
  if (grouped === undefined)
    throw refusal(
      "is unclear, since a comma or a point can mark either decimals or thousands.",
    );
  // "840.00" is clearly 840 yen, but "1.000" means a thousand in much of the world.
  const fraction = /^0{1,2}$/.test(decimals) ? "" : decimals;
  if (fraction.length > places)
    throw refusal(
      `has too many decimals: ${currency} has ${unit.places || "none"}.`,
    );

  const whole = grouped.replaceAll(",", "") || "0";
  const digits = isInCents
    ? String(BigInt(whole + fraction.padEnd(places, "0")))
    : BigInt(whole) + (fraction && `.${fraction}`);
  if (digits.replace(".", "").length > MAX_DIGITS)
    throw refusal("has more digits than an amount can keep.");
  const isNegative = (minus || innerMinus) && /[1-9]/.test(digits);
  return isNegative ? `-${digits}` : digits;
}

export const CURRENCY_KEY = /(?:currency(?:[_-]?(?:code|iso|id))?|ccy)$/i;

const isGiven = (value: Json) =>
  (value ?? "") !== "" && typeof value !== "boolean";

/**
 * The arguments that name the currency of an amount, with their dot paths: those beside or above it
 * or, failing that, anywhere.
 */
export function currencyArguments(args: Args, amountPath: string) {
  const keys = amountPath.split(".");
  const found = new Map<string, Json>();
  const collect = (prefix: string, value: Json | undefined): void => {
    if (Array.isArray(value)) {
      for (const [index, item] of value.entries()) {
        if (isObject(item)) collect(`${prefix}${index}.`, item);
      }
    } else if (isObject(value)) {
      for (const [key, named] of Object.entries(value)) {
        if (CURRENCY_KEY.test(key) && isGiven(named))
          found.set(prefix + key, named);
      }
    }
  };
  collect("", args);
  for (let depth = 1; depth < keys.length; depth++) {
    const parents = argumentsAt(args, keys.slice(0, depth).join("."));
    for (const [path, parent] of parents) collect(`${path}.`, parent);
  }
  const collectAnywhere = (prefix: string, value: Json): void => {
    if (typeof value !== "object" || value === null) return;
    if (isObject(value)) collect(prefix, value);
    for (const [key, inner] of Object.entries(value))
      collectAnywhere(`${prefix}${key}.`, inner);
  };
  if (found.size === 0) collectAnywhere("", args);
  return [...found];
}

/** The distinct currencies that those arguments name, in capitals. A value that is not text matches no currency. */
export function currenciesOf(args: Args, amountPath: string): string[] {
  const codes = currencyArguments(args, amountPath).map(([, value]) =>
    typeof value === "string"
      ? value.trim().toUpperCase()
      : JSON.stringify(value),
  );
  return [...new Set(codes)];
}
