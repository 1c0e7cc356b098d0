// What cannot wait its turn. It stands above the ranked list, and its score stays as it is.
import { type Finding, statusOf } from "../findings/finding.ts";
import { MINUTE } from "../time/duration.ts";

export const ABOUT_TO_EXPIRE = 15 * MINUTE;

export function isAboutToExpire(expiresAt: number, now: number): boolean {
  return expiresAt - now <= ABOUT_TO_EXPIRE;
}

export function isOpenP0(finding: Finding, now: number): boolean {
  const { present, report } = finding;
  return (
    present && report.severity === "P0" && statusOf(finding, now) === "open"
  );
}

type Timed = { isNow?: boolean; expiresAt?: number };

/** Calls that are about to expire, the soonest first, then P0s. It leaves the rest as equals. */
export function byNeed(a: Timed, b: Timed, now: number): number {
  const deadline = ({ expiresAt = Infinity }: Timed) =>
    isAboutToExpire(expiresAt, now) ? expiresAt : Number.MAX_SAFE_INTEGER;
  return Number(!!b.isNow) - Number(!!a.isNow) || deadline(a) - deadline(b);
}
