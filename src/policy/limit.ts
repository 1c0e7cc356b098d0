// Works out how much of a limit one call would use. What has been used so far is tracked in src/grants.
import { argumentsAt } from "../calls/arguments-at.ts";
import type { Args } from "../calls/call.ts";
import { currenciesOf } from "../calls/money.ts";
import type { Json } from "../input/json.ts";
import { isDecimal, sumOf } from "../text/decimal.ts";

/** A cap on what an allow rule lets run unasked, over a rolling window. */
export interface Limit {
  line: number;
  /** The dot path of what is added up. Absent when calls are counted. */
  sum?: string;
  /** A decimal. */
  max: string;
  /** The currency of `max`, in capitals. Absent if it is not money, or each currency has its own sum. */
  currency?: string;
  /** The window, in milliseconds and as written. */
  per: number;
  span: string;
  /** Dot paths. Each set of their values has the whole limit to itself. */
  by: string[];
}

/** What one call takes of a limit. */
export interface Share {
  amount: string;
  /** The values of `by`, normalised. */
  group: string[];
}

export const DEFAULT_CURRENCY = "USD";

const INVISIBLE = /[\s\p{Default_Ignorable_Code_Point}\p{Cc}]/gu;

/** Whether the argument is a number of things, which has no currency. */
export const isCount = (sum: string) =>
  /(?:^|[._])(?:length|quantity|qty|count)$/i.test(sum);

/** `20 calls per 1h`, `10000 in amount per 24h for each customer` */
export function nameOfLimit({ sum, max, span, by }: Limit): string {
  const what = sum ? `in ${sum}` : max === "1" ? "call" : "calls";
  const each = by.length > 0 ? ` for each ${by.join(" and ")}` : "";
  return `${max} ${what} per ${span}${each}`;
}

export function pathsOf(limits: Limit[]): string[] {
  return limits.flatMap(({ sum, by }) => (sum ? [sum, ...by] : by));
}

/** Null stands for what is missing. */
function valuesAt(args: Args, path: string): Json[] {
  return argumentsAt(args, path).map(([, value]) => value ?? null);
}

function amountAt(args: Args, path: string): string | { fault: string } {
  const values = valuesAt(args, path);
  if (values.includes(null)) return { fault: `${path} is missing` };
  const texts = values.map((one) => (typeof one === "object" ? "" : `${one}`));
  if (texts.every(isDecimal)) return sumOf(texts);
  const isNegative = texts.some((text) => Number(text) < 0);
  return {
    fault: `${path} is ${isNegative ? "negative" : "not a plain number"}`,
  };
}

/** Errs towards merging: two values taken for one cost an extra card, but one taken for two doubles the limit. */
function normalisedValues(value: string | number | boolean): string[] {
  const text = `${value}`.normalize("NFKC").toUpperCase().toLowerCase();
  const addresses = text.split(/[\s<>(),;]+/).filter((one) => /.@./.test(one));
  return (addresses.length > 0 ? addresses : [text])
    .map((one) => one.replace(INVISIBLE, ""))
    .map((one) => (isDecimal(one) ? sumOf([one]) : one));
}

function groupAt(args: Args, path: string): string | { fault: string } {
  const values = valuesAt(args, path).flat();
  const spellings = new Set<string>();
  for (const value of values) {
    if (value === null) return { fault: `${path} is missing` };
    if (typeof value === "object") return { fault: `${path} is not one value` };
    for (const spelling of normalisedValues(value)) spellings.add(spelling);
  }
  if (spellings.size > 1) return { fault: `${path} is not one value` };
  return [...spellings][0] || { fault: `${path} is missing` };
}

function currencyFault({ sum, currency }: Limit, args: Args) {
  if (!sum || (isCount(sum) && !currency)) return undefined;
  const named = currenciesOf(args, sum);
  if (named.length > 1) return `${sum} is in several currencies`;
  const isOther = currency && named.some((code) => code !== currency);
  return isOther
    ? `${sum} is not in the limit's currency, ${currency}`
    : undefined;
}

/** The call's share, or why it cannot be counted. */
export function shareOf(limit: Limit, args: Args): Share | { fault: string } {
  const amount = limit.sum ? amountAt(args, limit.sum) : "1";
  if (typeof amount !== "string") return amount;
  const fault = currencyFault(limit, args);
  if (fault) return { fault };
  const group: string[] = [];
  for (const path of limit.by) {
    const value = groupAt(args, path);
    if (typeof value !== "string") return value;
    group.push(value);
  }
  return { amount, group };
}

/** Why the call cannot be counted against one of the limits, if it cannot. */
export function whyUncounted(limits: Limit[], args: Args): string | undefined {
  for (const limit of limits) {
    const share = shareOf(limit, args);
    if (!("fault" in share)) continue;
    return `${share.fault}, so the call cannot be counted against the limit of ${nameOfLimit(limit)}`;
  }
  return undefined;
}
