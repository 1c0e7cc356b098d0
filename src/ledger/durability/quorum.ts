// How many replicas must confirm a write. Redis's own count cannot be used, because a primary that
// has been replaced looks just like one whose replicas have left. So the number is stored. It rises
// at once when a replica joins, and falls only after a timeout.
import { SECOND } from "../../time/duration.ts";
import { sideTable } from "../views/table.ts";
import type { Server } from "./server.ts";

/** This is longer than Sentinel lets a replaced primary go on taking writes. */
export const MISSING_REPLICA_TIMEOUT_MS = 15 * SECOND;

export interface Quorum {
  server: string;
  count: number;
  /** When the count was last set. */
  at: number;
  /** Whether this primary has ever had a replica. If so, its count never falls to zero. */
  hadOne: boolean;
  /** Since when it has had fewer replicas than the count. */
  shortSince?: number;
}

/** The table is empty until the ledger has had a replica. */
export const quorums = sideTable<Quorum>("replicas");

/** Carries a stored quorum over to this server. A promoted replica no longer counts itself. */
function inherit(stored: Quorum | undefined, server: Server): Quorum {
  if (stored?.server === server.id) return stored;
  const wasPromoted =
    stored && server.hasInherited && server.startedAt <= stored.at;
  const count = Math.max((stored?.count ?? 0) - (wasPromoted ? 1 : 0), 0);
  const hadOne = !wasPromoted && stored?.hadOne === true;
  return { server: server.id, count, at: server.now, hadOne };
}

/** `fixed` is DESK_REPLICAS, which overrides the count. */
export function nextQuorum(
  stored: Quorum | undefined,
  server: Server,
  fixed?: number,
): Quorum {
  const { now, replicas } = server;
  const before = inherit(stored, server);
  const hadOne = fixed !== 0 && (before.hadOne || replicas.attached > 0);
  const present = Math.max(replicas.following, hadOne ? 1 : 0);
  const shortSince = before.shortSince ?? now;
  const hasTimedOut = now - shortSince >= MISSING_REPLICA_TIMEOUT_MS;
  const count =
    fixed ?? (hasTimedOut ? present : Math.max(before.count, present));
  return {
    server: server.id,
    count,
    at: count === before.count ? before.at : now,
    hadOne,
    shortSince: replicas.following < count ? shortSince : undefined,
  };
}
