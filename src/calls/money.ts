// Decimal places are those of ISO 4217. Intl's are for display, and differ for several currencies.
const NO_DECIMALS = /BIF|CLP|DJF|GNF|JPY|KMF|KRW|PYG|RWF|VND|VUV|XAF|XOF|XPF/;
const THREE_DECIMALS = /BHD|IQD|JOD|KWD|LYD|OMR|TND/;
/** Payment services disagree on their smallest unit, so a guess could be out a hundredfold. */
const DISPUTED = /ISK|MGA|UGX/;

/** How an agent counts an amount. */
export interface Unit {
  /** An ISO 4217 code, in capitals. */
  currency: string;
  /** How many decimal places the currency has. */
  places: number;
  isInCents: boolean;
}

export function isCurrency(code: string): boolean {
  return Intl.supportedValuesOf("currency").includes(code.toUpperCase());
}

/** Undefined if amounts in it cannot be read for sure. */
export function unitOf(code: string, isInCents: boolean): Unit | undefined {
  const currency = code.toUpperCase();
  if (!isCurrency(currency)) return undefined;
  if (isInCents && DISPUTED.test(currency)) return undefined;
  let places = THREE_DECIMALS.test(currency) ? 3 : 2;
  if (NO_DECIMALS.test(currency)) places = 0;
  return { currency, places, isInCents };
}

function written(
  amount: string,
  { places, isInCents }: Unit,
  options: Intl.NumberFormatOptions,
): string {
  const exact = `${amount}e-${isInCents ? places : 0}` as `${number}`;
  return new Intl.NumberFormat("en-US", {
    ...options,
    minimumFractionDigits: places,
    maximumFractionDigits: 8,
  }).format(exact);
}

/** `$840.00`, never rounded. Undefined for a fraction of a cent. */
export function formatMoney(amount: string, unit: Unit): string | undefined {
  if (unit.isInCents && amount.includes(".")) return undefined;
  const options = { style: "currency", currency: unit.currency } as const;
  return written(amount, unit, options).replace(/\s/g, " ");
}

/** `840.00`, as a form shows it. */
export function plainMoney(amount: string, unit: Unit): string {
  return written(amount, unit, { useGrouping: false });
}
