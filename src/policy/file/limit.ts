import type { Field } from "../../input/yaml-field.ts";
import { isDecimal, sumOf } from "../../text/decimal.ts";
import { DAY, SECOND } from "../../time/duration.ts";
import type { Limit } from "../limit.ts";
import { readPath } from "./condition.ts";
import { readCurrency } from "./currency.ts";

const MAX_LIMITS = 10;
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

function readLimit(field: Field): Limit {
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

export function readLimits(field: Field | undefined, allows: boolean): Limit[] {
  if (!field) return [];
  if (!allows) {
    throw field.refusal(
      "limit is only for a rule that allows. Remove it, or make the action always_run.",
    );
  }
  const items = field.oneOrMore();
  if (items.length <= MAX_LIMITS) return items.map(readLimit);
  throw field.refusal(
    `a rule may have ${MAX_LIMITS} limits, and this has ${items.length}. Remove some.`,
  );
}
