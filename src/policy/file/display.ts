import { FORMATS, type Format, PLACEHOLDER } from "../../calls/display.ts";
import { isCurrency } from "../../calls/money.ts";
import type { Field } from "../../input/yaml-field.ts";
import { globAround, overlaps } from "../compare/patterns.ts";
import type { Policy, Rule } from "../policy.ts";
import { readNames } from "./patterns.ts";

const MAX_HEADLINE_LENGTH = 120;

function readHeadline(field: Field): string {
  if (field.isMap) {
    throw field.refusal("a headline that starts with { needs quotes.");
  }
  const text = field.text().trim().replace(/\s+/g, " ");
  if (text === "" || text.length > MAX_HEADLINE_LENGTH) {
    throw field.wrong(`Write 1 to ${MAX_HEADLINE_LENGTH} characters.`);
  }
  if (text.split(PLACEHOLDER).some((piece) => /[{}]/.test(piece))) {
    throw field.wrong(
      "Put one argument's name in each pair of braces: {amount}.",
    );
  }
  return text;
}

export function readCurrency(field: Field): string {
  if (isCurrency(field.word())) return field.word();
  throw field.wrong("Use a currency's three letters, such as USD.");
}

function readFormat(field: Field): Format {
  const keys = field.isMap ? field.keys(["as", "currency"]) : { as: field };
  if (!keys.as) {
    throw field.refusal(
      `${field.name} has no as. Add one of ${FORMATS.join(", ")}.`,
    );
  }
  const as = keys.as.choice(FORMATS);
  if (!keys.currency) return { as };
  if (as === "unix_time") {
    throw keys.currency.refusal(
      "currency is only for cents and money. Remove it.",
    );
  }
  return { as, currency: readCurrency(keys.currency) };
}

export function readDisplays(list: Field | undefined): Policy["displays"] {
  return (list?.list() ?? []).map((item) => {
    const keys = item.keys(["match", "headline", "values"]);
    const { match, headline, values } = keys;
    if (!match) {
      throw item.refusal(
        "this display has no match. Name the tools it is for.",
      );
    }
    if (!headline && !values) {
      throw item.refusal("this display says nothing. Add headline or values.");
    }
    const formats = [...(values?.entries() ?? [])].map(([path, field]) => [
      path,
      readFormat(field),
    ]);
    return {
      ...readNames(match.oneOrMore()),
      display: {
        headlines: headline?.oneOrMore().map(readHeadline) ?? [],
        formats: Object.fromEntries(formats),
      },
    };
  });
}

/** Gives the currency in which the policy displays an argument of one rule's tools. */
export type CurrencyOf = (arg: string) => string | undefined;

export function displayedCurrencies(
  displays: Policy["displays"],
  rule: Pick<Rule, "prefix" | "match">,
): CurrencyOf {
  const isForRule = (match: string[]) =>
    rule.match.some((tool) =>
      overlaps(match.map(globAround), rule.prefix + globAround(tool)),
    );
  return (arg) => {
    const path = arg.replace(/\.\d+(?=\.|$)/g, "");
    const entry = displays.find(
      ({ match, display }) =>
        display.formats[path]?.currency && isForRule(match),
    );
    return entry?.display.formats[path]?.currency?.toUpperCase();
  };
}
