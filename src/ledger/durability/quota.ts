// How many replicas must have a write. A primary that has been replaced looks just like one whose
// replicas have left, so the number is remembered, in Redis, and falls only slowly.
import { SECOND } from "../../time/duration.ts";
import { sideTable } from "../views/table.ts";
import type { Server } from "./server.ts";

/** Longer than Sentinel leaves a replaced primary taking writes. */
export const MISSED_FOR = 15 * SECOND;

export interface Quota {
  server: string;
  count: number;
  /** When the count was last set. */
  at: number;
  /** This primary has had a replica, now or before a restart, so its count never falls to none. */
  hadOne: boolean;
  shortSince?: number;
}

/** Empty until the ledger has had a replica. */
export const quotas = sideTable<Quota>("replicas");

function quotaOn(server: Server, known: Quota | undefined): Quota {
  if (known?.server === server.id) return known;
  const wasReplica =
    known && server.hasInherited && server.startedAt <= known.at;
  const count = Math.max((known?.count ?? 0) - (wasReplica ? 1 : 0), 0);
  const hadOne = !wasReplica && known?.hadOne === true;
  return { server: server.id, count, at: server.now, hadOne };
}

/** `fixed` is the operator's own number. */
export function nextQuota(
  known: Quota | undefined,
  server: Server,
  fixed?: number,
): Quota {
  const { now, replicas } = server;
  const before = quotaOn(server, known);
  const hadOne = fixed !== 0 && (before.hadOne || replicas.attached > 0);
  const present = Math.max(replicas.following, hadOne ? 1 : 0);
  const isGivenUp = now - (before.shortSince ?? now) >= MISSED_FOR;
  const count =
    fixed ?? (isGivenUp ? present : Math.max(before.count, present));
  return {
    server: server.id,
    count,
    at: count === before.count ? before.at : now,
    hadOne,
    shortSince:
      replicas.following < count ? (before.shortSince ?? now) : undefined,
  };
}
