// Whether each chat platform's socket is connected. It is kept in Redis so that every process can tell.
import { sideTable } from "../../ledger/views/table.ts";
import { SECOND } from "../../time/duration.ts";
import type { Context } from "../context.ts";

/** A listener calls `markConnected` this often while its socket is up. */
export const MARK_EVERY = 3 * SECOND;
const STALE_AFTER_MS = 10 * SECOND;

/** `connected` is false once the listener knows that its socket is down. */
const presence = sideTable<{ at: number; connected: boolean }>("presence");

export function markConnected(context: Context, platform: string) {
  return context.ledger.transact(async (tx) =>
    tx.put(presence, platform, { at: context.now(), connected: true }),
  );
}

/** Returns when the platform was last connected, or if it never was, when that was first noticed. */
export function markDisconnected(context: Context, platform: string) {
  return context.ledger.transact(async (tx) => {
    const last = await tx.get(presence, platform);
    const at = last?.at ?? context.now();
    if (last?.connected !== false)
      tx.put(presence, platform, { at, connected: false });
    return at;
  });
}

async function isConnected(context: Context, platform: string) {
  // The listening process trusts its own sockets over a record that a dead process may have left.
  if (context.sockets) return context.sockets.get(platform)?.isConnected();
  const last = await context.ledger.get(presence, platform);
  return last?.connected && context.now() - last.at < STALE_AFTER_MS;
}

export async function disconnectedPlatforms(context: Context) {
  const down: string[] = [];
  for (const platform of context.platforms) {
    if (!(await isConnected(context, platform))) down.push(platform);
  }
  return down;
}
