// Decimal places are those of ISO 4217. Intl's are for display, and differ for several currencies.
const NO_DECIMALS = /BIF|CLP|DJF|GNF|JPY|KMF|KRW|PYG|RWF|VND|VUV|XAF|XOF|XPF/;
const THREE_DECIMALS = /BHD|IQD|JOD|KWD|LYD|OMR|TND/;
/** Payment services disagree on their smallest unit, so a guess could be out a hundredfold. */
const DISPUTED = /ISK|MGA|UGX/;

export function isCurrency(code: string): boolean {
  return Intl.supportedValuesOf("currency").includes(code.toUpperCase());
}

/** `$840.00`, never rounded. Undefined if the amount cannot be read for sure. */
export function formatMoney(
  amount: string,
  code: string,
  isInCents: boolean,
): string | undefined {
  const currency = code.toUpperCase();
  if (!isCurrency(currency)) return undefined;
  if (isInCents && (amount.includes(".") || DISPUTED.test(currency))) {
    return undefined;
  }
  let places = THREE_DECIMALS.test(currency) ? 3 : 2;
  if (NO_DECIMALS.test(currency)) places = 0;
  const exact = `${amount}e-${isInCents ? places : 0}` as `${number}`;
  return new Intl.NumberFormat("en-US", {
    style: "currency",
    currency,
    minimumFractionDigits: places,
    maximumFractionDigits: 8,
  })
    .format(exact)
    .replace(/\s/g, " ");
}
