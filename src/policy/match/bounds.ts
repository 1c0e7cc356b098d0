import { type Answer, NO, UNSURE, YES } from "./answer.ts";

export const BOUNDS = ["gt", "gte", "lt", "lte"] as const;
export type Bounds = Partial<Record<(typeof BOUNDS)[number], number>>;

const DECIMAL = /^-?\d+(?:\.\d+)?$/;
/** A double keeps this many decimal digits. */
const EXACT_DIGITS = 15;

export function testBounds(bounds: Bounds, value: unknown): Answer {
  if (typeof value === "string" && DECIMAL.test(value)) {
    const mayBeRounded =
      value.length > EXACT_DIGITS &&
      Object.values(bounds).includes(Number(value));
    return mayBeRounded ? UNSURE : testBounds(bounds, Number(value));
  }
  if (typeof value !== "number" || !Number.isFinite(value)) return UNSURE;
  const { gt = -Infinity, gte = -Infinity } = bounds;
  const { lt = Infinity, lte = Infinity } = bounds;
  return value > gt && value >= gte && value < lt && value <= lte ? YES : NO;
}
