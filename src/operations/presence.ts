// Whether each platform is connected, kept in Redis so that every process knows.
import { notes } from "../ledger/table.ts";
import type { PlatformName } from "../team/team.ts";
import { SECOND } from "../time/duration.ts";
import type { Desk } from "./desk.ts";

/** A listener calls `markConnected` this often while its socket is up. */
export const MARK_EVERY = 3 * SECOND;
const STALE_AFTER = 10 * SECOND;

/** `connected` is false once the listener knows that its socket is down. */
export const presence = notes<{ at: number; connected: boolean }>("presence");

export function markConnected(
  desk: Desk,
  platform: PlatformName,
): Promise<void> {
  return desk.ledger.transact(async (tx) =>
    tx.note(presence, platform, { at: desk.now(), connected: true }),
  );
}

/** Keeps the time at which it was last connected, or first found missing. */
export function markDisconnected(desk: Desk, platform: PlatformName) {
  return desk.ledger.transact(async (tx) => {
    const last = await tx.get(presence, platform);
    const at = last?.at ?? desk.now();
    if (last?.connected !== false)
      tx.note(presence, platform, { at, connected: false });
    return at;
  });
}

export type Sockets = Map<PlatformName, { isConnected(): boolean }>;
const ownSockets = new WeakMap<Desk, Sockets>();

/** A process that listens answers for the sockets that it puts here, since the record may be a dead process's. */
export function answerForOwnSockets(desk: Desk): Sockets {
  const sockets: Sockets = new Map();
  ownSockets.set(desk, sockets);
  return sockets;
}

export async function isConnected(desk: Desk, platform: PlatformName) {
  const own = ownSockets.get(desk);
  if (own) return own.get(platform)?.isConnected() ?? false;
  const last = await desk.ledger.get(presence, platform);
  return last?.connected === true && desk.now() - last.at < STALE_AFTER;
}
