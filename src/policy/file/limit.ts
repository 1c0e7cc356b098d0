import { CURRENCY_KEY } from "../../calls/money.ts";
import type { Field } from "../../input/yaml-field.ts";
import { isDecimal, sumOf } from "../../text/decimal.ts";
import { DAY, SECOND } from "../../time/duration.ts";
import { isExact } from "../compare/patterns.ts";
import { DEFAULT_CURRENCY, isCount, type Limit } from "../limit.ts";
import type { Condition } from "../match/condition.ts";
import { readPath } from "./condition.ts";
import { type CurrencyOf, readCurrency } from "./display.ts";

const FORMS =
  "Write it as { calls: 20, per: 1h } or { sum: amount, max: 10000, per: 24h }.";

function readWindow(per: Field): Pick<Limit, "per" | "span"> {
  const length = per.duration();
  if (length >= SECOND && length <= 366 * DAY) {
    return { per: length, span: per.word() };
  }
  throw per.wrong("Use a time from 1s to 366d.");
}

function readMax(max: Field): string {
  // Keep the digits as typed where possible, since a double would round a long number.
  const text = isDecimal(max.word()) ? max.word() : String(max.number());
  if (isDecimal(text) && Number(text) > 0) return sumOf([text]);
  throw max.wrong("Use a plain number above zero, such as 5000 or 99.5.");
}

function missingCapKey({ sum, max }: { sum?: Field; max?: Field }): string {
  if (sum) return "max";
  return max ? "sum" : "calls or sum";
}

export function readLimit(field: Field): Limit {
  if (!field.isMap) throw field.refusal(`this is not a limit. ${FORMS}`);
  const keys = field.keys(["calls", "sum", "max", "currency", "per", "by"]);
  const { calls, sum, max, per } = keys;
  if (calls && (sum || max || keys.currency)) {
    throw field.refusal(
      "a limit has either calls, or sum and max. For both, make it a list of two limits.",
    );
  }
  const cap = calls
    ? { max: String(calls.count()) }
    : sum && max && { sum: readPath(sum), max: readMax(max) };
  if (!cap || !per) {
    const lacking = cap ? "per" : missingCapKey(keys);
    throw field.refusal(`the limit has no ${lacking}. ${FORMS}`);
  }
  const by = [...new Set(keys.by?.oneOrMore().map(readPath))].sort();
  const currency = keys.currency && readCurrency(keys.currency).toUpperCase();
  return { line: field.line, ...cap, currency, ...readWindow(per), by };
}

/** Gives a sum that names no currency the one that its rule implies, unless `by` gives each currency a sum of its own. */
export function withCurrency(
  limit: Limit,
  conditions: Condition[],
  currencyOf: CurrencyOf,
): Limit {
  const { sum, by } = limit;
  if (!sum || limit.currency || isCount(sum)) return limit;
  if (by.some((path) => CURRENCY_KEY.test(path))) return limit;
  const required = conditions.find(
    ({ arg, negate, patterns }) =>
      CURRENCY_KEY.test(arg) && !negate && patterns.length === 1,
  )?.patterns[0];
  const stated = required && isExact(required) ? required : currencyOf(sum);
  return { ...limit, currency: stated?.toUpperCase() ?? DEFAULT_CURRENCY };
}
