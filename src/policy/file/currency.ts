// Works out which currency a rule's bounds and limits are in.
import { CURRENCY_KEY, currenciesOf, isCurrency } from "../../calls/money.ts";
import type { Field } from "../../input/yaml-field.ts";
import { globAround, isExact, overlaps } from "../compare/patterns.ts";
import { DEFAULT_CURRENCY, isCount, type Limit } from "../limit.ts";
import { UNSURE } from "../match/answer.ts";
import type { Condition } from "../match/condition.ts";
import type { Policy, Rule } from "../policy.ts";

export function readCurrency(field: Field): string {
  if (isCurrency(field.word())) return field.word();
  throw field.wrong("Use a currency's three letters, such as USD.");
}

/** The currency that the policy's `display` gives to an argument of the rule's tools. */
export function displayedCurrency(
  displays: Policy["displays"],
  rule: Pick<Rule, "prefix" | "match">,
  arg: string,
): string | undefined {
  const path = arg.replace(/\.\d+(?=\.|$)/g, "");
  const entry = displays.find(
    ({ match, display }) =>
      display.formats[path]?.currency &&
      rule.match.some((tool) =>
        overlaps(match.map(globAround), rule.prefix + globAround(tool)),
      ),
  );
  return entry?.display.formats[path]?.currency?.toUpperCase();
}

/** Gives the currency in which the policy displays an argument. */
type CurrencyOf = (arg: string) => string | undefined;

const isOnCurrency = ({ arg }: Condition) => CURRENCY_KEY.test(arg);

function requiredCurrency(conditions: Condition[]): string | undefined {
  const only = conditions.find(
    (one) => isOnCurrency(one) && !one.negate && one.patterns.length === 1,
  )?.patterns[0];
  return only && isExact(only) ? only.toUpperCase() : undefined;
}

/** A sum is in one currency, unless `by` gives each currency a sum of its own. */
export function limitInCurrency(
  limit: Limit,
  conditions: Condition[],
  currencyOf: CurrencyOf,
): Limit {
  const { sum, by } = limit;
  if (!sum || limit.currency || isCount(sum)) return limit;
  if (by.some((path) => CURRENCY_KEY.test(path))) return limit;
  const stated = requiredCurrency(conditions) ?? currencyOf(sum);
  return { ...limit, currency: stated ?? DEFAULT_CURRENCY };
}

/** Makes an allow's bounds unsure of an amount in another currency than the displayed one. */
export function boundsInCurrency(
  conditions: Condition[],
  currencyOf: CurrencyOf,
): Condition[] {
  if (conditions.some(isOnCurrency)) return conditions;
  return conditions.map((condition) => {
    const { arg, bounds, test, describe } = condition;
    const currency = bounds && currencyOf(arg);
    if (!currency) return condition;
    const doubt = `${arg} is not one plain number in ${currency}`;
    return {
      ...condition,
      describe: (negated) => ({ ...describe(negated), doubt }),
      test: (value, call) =>
        currenciesOf(call.args, arg).every((code) => code === currency)
          ? test(value, call)
          : UNSURE,
    };
  });
}
