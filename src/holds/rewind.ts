// A rewind is a loss of the ledger's latest history, as after a restore or a failover that dropped
// writes. It takes the next pause number, so like a pause it voids every earlier approval and yes.

import type { Hold } from "./hold.ts";

/** What is known about the lost history. Times are by Redis's clock. */
export interface Loss {
  /**
   * `missing`: an acknowledged entry is gone. `unvouched`: a machine that could have confirmed the
   * history did not come back. `accepted`: a manager accepted a ledger whose seal was broken.
   */
  cause: "missing" | "unvouched" | "accepted";
  /** The Redis server on which the loss was noticed. */
  server: string;
  /** The time of the last entry that survived. Absent if none did. */
  since?: number;
  /** The time of the latest entry that is known to be lost. */
  lastKnown: number;
  /** Anything else that is found missing from before this time belongs to the same loss. */
  through: number;
}

export interface Rewind extends Loss {
  number: number;
  at: number;
  /** A manager has accepted the loss, so limits count only what is recorded. */
  isSettled?: true;
}

export type RewindEvent = { at: number } & (
  | { type: "history.rewound"; rewind: Rewind }
  | { type: "history.settled" }
);

/**
 * Whether an open hold dates from before the rewind and has not been reopened for it. It may have
 * been decided, and have run, in the lost history.
 */
export function missedRewind(hold: Hold, rewind: Rewind): boolean {
  if (hold.state.status === "approved")
    return hold.state.approval.pausesSeen < rewind.number;
  return hold.openedAt < rewind.at && (hold.rewound ?? 0) < rewind.number;
}

/** Up to this time, calls may have run without being counted against their limits. */
export function unrecordedUntil(rewind: Rewind | undefined) {
  return rewind?.isSettled ? undefined : rewind?.at;
}

/** Every process notices a loss, and only the first should record it. */
export function isRecorded(
  { cause, server, lastKnown }: Omit<Loss, "through">,
  latest: Rewind | undefined,
): boolean {
  if (!latest || lastKnown > latest.through || cause === "accepted")
    return false;
  return cause === "missing" || server === latest.server;
}
