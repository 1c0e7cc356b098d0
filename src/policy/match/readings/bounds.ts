import type { Answer } from "../answer.ts";
import { NO, UNSURE, YES } from "../answer.ts";

export const BOUNDS = ["gt", "gte", "lt", "lte"] as const;
export type Bounds = Partial<Record<(typeof BOUNDS)[number], number>>;

const DECIMAL = /^-?\d+(?:\.\d+)?$/;
/** A double keeps this many decimal digits. */
const EXACT_DIGITS = 15;

export function compileBounds(
  bounds: Bounds,
): (value: string | number | boolean) => Answer {
  const { gt = -Infinity, gte = -Infinity } = bounds;
  const { lt = Infinity, lte = Infinity } = bounds;
  const limits = Object.values(bounds);
  const test = (value: number) => {
    if (!Number.isFinite(value)) return UNSURE;
    return value > gt && value >= gte && value < lt && value <= lte ? YES : NO;
  };
  return (value) => {
    if (typeof value === "number") return test(value);
    if (typeof value !== "string" || !DECIMAL.test(value)) return UNSURE;
    const number = Number(value);
    const mayBeRounded = value.length > EXACT_DIGITS && limits.includes(number);
    return mayBeRounded ? UNSURE : test(number);
  };
}
