// Whether each platform is connected, kept in Redis so that every process knows.
import { sideTable } from "../../ledger/views/table.ts";
import { SECOND } from "../../time/duration.ts";
import type { Context } from "../context.ts";

/** A listener calls `markConnected` this often while its socket is up. */
export const MARK_EVERY = 3 * SECOND;
const STALE_AFTER = 10 * SECOND;

/** `connected` is false once the listener knows that its socket is down. */
export const presence = sideTable<{ at: number; connected: boolean }>(
  "presence",
);

export function markConnected(
  context: Context,
  platform: string,
): Promise<void> {
  return context.ledger.transact(async (tx) =>
    tx.put(presence, platform, { at: context.now(), connected: true }),
  );
}

/** Keeps the time at which it was last connected, or first found missing. */
export function markDisconnected(context: Context, platform: string) {
  return context.ledger.transact(async (tx) => {
    const last = await tx.get(presence, platform);
    const at = last?.at ?? context.now();
    if (last?.connected !== false)
      tx.put(presence, platform, { at, connected: false });
    return at;
  });
}

export type Sockets = Map<string, { isConnected(): boolean }>;
const ownSockets = new WeakMap<Context, Sockets>();

/** A process that listens answers for the sockets that it puts here, since the record may be a dead process's. */
export function answerForOwnSockets(context: Context): Sockets {
  const sockets: Sockets = new Map();
  ownSockets.set(context, sockets);
  return sockets;
}

export async function isConnected(context: Context, platform: string) {
  const own = ownSockets.get(context);
  if (own) return own.get(platform)?.isConnected() ?? false;
  const last = await context.ledger.get(presence, platform);
  return last?.connected === true && context.now() - last.at < STALE_AFTER;
}
