import { FORMATS, type Format, PLACEHOLDER } from "../../calls/display.ts";
import type { Field } from "../../input/yaml-field.ts";
import type { Policy } from "../policy.ts";
import { readCurrency } from "./currency.ts";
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
    const { match, headline, values } = item.keys([
      "match",
      "headline",
      "values",
    ]);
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
