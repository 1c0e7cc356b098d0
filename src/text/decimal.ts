// Amounts are kept as text and added as whole numbers, since in floating point 0.1 + 0.2 is over 0.3.

const PLACES = 24;
const PLAIN = /^\d{1,30}(\.\d{1,24})?$/;

/** Digits, perhaps with a fraction: no sign, exponent or separator. */
export function isDecimal(text: string): boolean {
  return PLAIN.test(text);
}

function unitsOf(decimal: string): bigint {
  const [whole, fraction = ""] = decimal.split(".");
  return BigInt(whole + fraction.padEnd(PLACES, "0"));
}

export function sumOf(decimals: string[]): string {
  const units = decimals.reduce((sum, one) => sum + unitsOf(one), 0n);
  const digits = String(units).padStart(PLACES + 1, "0");
  const fraction = digits.slice(-PLACES).replace(/0+$/, "");
  return digits.slice(0, -PLACES) + (fraction && `.${fraction}`);
}

export function isOver(amount: string, max: string): boolean {
  return unitsOf(amount) > unitsOf(max);
}
