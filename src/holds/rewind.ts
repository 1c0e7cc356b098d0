// A rewind is Redis's history going back, as after a restore or a failover that lost writes. Like a
// pause, it has a number, and voids whatever was approved or used under a lower one.
import type { Hold } from "./hold.ts";

/** Times are by Redis's clock. */
export interface Loss {
  /**
   * `missing`: an acknowledged entry is gone. `unvouched`: a machine that could tell did not come back.
   * `accepted`: a ledger whose seal was broken is taken as it stands.
   */
  cause: "missing" | "unvouched" | "accepted";
  /** The Redis on which it was noticed. */
  server: string;
  /** The last entry that was kept. Absent if there is none. */
  since?: number;
  /** The latest time at which the lost history is known to have gone on. */
  lastKnown: number;
  /** Whatever else is missing from before this time is part of the same loss. */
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

/** An open hold from before a rewind may have been decided, and have run, in the lost span. */
export function missedRewind(hold: Hold, rewind: Rewind): boolean {
  if (hold.state.status === "approved")
    return hold.state.approval.pausesSeen < rewind.number;
  return hold.openedAt < rewind.at && (hold.rewound ?? 0) < rewind.number;
}

/** The end of the span in which anything may have been spent unrecorded. */
export function unrecordedUntil(rewind: Rewind | undefined) {
  return rewind?.isSettled ? undefined : rewind?.at;
}

/** Every process notices a loss, and the first records it. */
export function isRecorded(
  { cause, server, lastKnown }: Omit<Loss, "through">,
  latest: Rewind | undefined,
): boolean {
  if (!latest || lastKnown > latest.through || cause === "accepted")
    return false;
  return cause === "missing" || server === latest.server;
}
