// How urgent a held call is. That decides its rank and how loudly people are told, never who may decide it.

import type { Risk } from "../calls/call.ts";
import { SEVERITIES, type Severity } from "../calls/severity.ts";
import { MINUTE } from "../time/duration.ts";
import type { HoldChange } from "./events.ts";
import type { Hold, StoredVerdict } from "./hold.ts";

export const ABOUT_TO_EXPIRE = 15 * MINUTE;

const SEVERITY_OF_RISK: Record<Risk, Severity> = {
  destructive: "P1",
  write: "P2",
  read: "P3",
};

const isAbove = (one: Severity, other: Severity) =>
  SEVERITIES.indexOf(one) < SEVERITIES.indexOf(other);

/** The rule's severity, unless the call's sender gave a higher one. */
export function severityOfHold({
  ruling,
  severity,
}: {
  ruling: Pick<StoredVerdict, "risk"> & Partial<StoredVerdict>;
  severity?: Severity;
}): Severity {
  const ofRule = ruling.terms?.severity ?? SEVERITY_OF_RISK[ruling.risk];
  return severity && isAbove(severity, ofRule) ? severity : ofRule;
}

/** A P0, or a call that was given little time. One that has only waited until its time is short is not urgent. */
export function isUrgent(hold: Hold): boolean {
  const { openedAt, expiresAt, isCutShort = false } = hold;
  return (
    severityOfHold(hold) === "P0" ||
    expiresAt - openedAt <= ABOUT_TO_EXPIRE ||
    isCutShort
  );
}

/** A later request for the same call may raise its severity and bring its expiry forward, but never the reverse. */
export function hurry(
  hold: Hold,
  asked: { severity?: Severity; expiresAt?: number },
  now: number,
): HoldChange[] {
  if (hold.state.status !== "pending") return [];
  const { severity, expiresAt = Infinity } = asked;
  const changes: HoldChange[] = [];
  if (severity && isAbove(severity, severityOfHold(hold)))
    changes.push({ type: "hold.raised", severity });
  if (expiresAt < hold.expiresAt) {
    const isSoon = now < expiresAt && expiresAt - now <= ABOUT_TO_EXPIRE;
    const isCutShort = isSoon || undefined;
    changes.push({ type: "hold.shortened", expiresAt, isCutShort });
  }
  return changes;
}
