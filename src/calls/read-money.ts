// Money as a person types it. What could mean two amounts is refused, and never guessed.
import { Refusal } from "../refusal.ts";
import { plainMoney, type Unit } from "./money.ts";

/** A minus, a number, and the currency's sign or code on either side of it. */
const TYPED = /^(-?)([^\d\s.,-]*) ?(-?)([\d.,]*\d) ?([^\d\s.,-]*)$/;
/** A comma groups thousands only where it cannot be a decimal comma: before a point or another comma. */
const NUMBER = /^(\d*|[1-9]\d{0,2}(?:,\d{3})+(?=[.,])(?:,\d{3})?)(?:\.(\d+))?$/;
const MOST_DIGITS = 15;

function signsOf({ currency }: Unit): string[] {
  const symbols = (["symbol", "narrowSymbol"] as const).map((currencyDisplay) =>
    new Intl.NumberFormat("en-US", {
      style: "currency",
      currency,
      currencyDisplay,
    })
      .formatToParts(0)
      .find(({ type }) => type === "currency"),
  );
  return [currency, ...symbols.flatMap((part) => part?.value ?? [])];
}

/**
 * The amount in the agent's unit, as digits. `places` is how many decimals may be typed.
 * A refusal's message continues a sentence that begins with the argument's name.
 */
export function readMoney(
  text: string,
  unit: Unit,
  places = unit.places,
): string {
  const { currency, isInCents } = unit;
  const example = plainMoney(unit.places > 0 ? "1234.5" : "1234", {
    ...unit,
    isInCents: false,
  });
  const refusal = (problem: string) =>
    new Refusal("invalid", `${problem} Write it like ${example}.`);

  const [, minus, prefix, innerMinus, number, suffix] =
    TYPED.exec(text.trim().replace(/\s+/g, " ")) ?? [];
  if (!number || (minus && innerMinus))
    throw refusal(`must be an amount of ${currency}.`);
  const signs = ["", ...signsOf(unit)].map((sign) => sign.toUpperCase());
  if (
    ![prefix, suffix].every((sign = "") => signs.includes(sign.toUpperCase()))
  )
    throw refusal(
      `must be an amount of ${currency}, with no other sign or word.`,
    );

  const [, grouped, decimals = ""] = NUMBER.exec(number) ?? [];
  if (grouped === undefined)
    throw refusal(
      "is unclear, since a comma or a point can mark either decimals or thousands.",
    );
  // 840.00 is a clear number of yen, but 1.000 is a thousand in much of the world.
  const fraction = /^0{1,2}$/.test(decimals) ? "" : decimals;
  if (fraction.length > places)
    throw refusal(
      `has too many decimals: ${currency} has ${unit.places || "none"}.`,
    );

  const whole = grouped.replaceAll(",", "") || "0";
  const digits = isInCents
    ? String(BigInt(whole + fraction.padEnd(places, "0")))
    : BigInt(whole) + (fraction && `.${fraction}`);
  if (digits.replace(".", "").length > MOST_DIGITS)
    throw refusal("has more digits than an amount can keep.");
  const isNegative = (minus || innerMinus) && /[1-9]/.test(digits);
  return isNegative ? `-${digits}` : digits;
}
