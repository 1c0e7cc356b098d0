// Explains Redis's error replies, with what to do about each.
import { messageOf, Refusal } from "../../refusal.ts";

export const READ_ONLY =
  "Redis is a read-only replica, so nothing can be stored. Point its address at the primary, or promote it with REPLICAOF NO ONE.";

export const CLUSTER =
  "Redis is a cluster, which Decision Desk cannot use. Give it a Redis with cluster mode off.";

/** Keyed by the first word of Redis's error. */
const CAUSES = new Map(
  Object.entries({
    OOM: "Redis is full (out of memory), so nothing can be stored but a denial, a pause or a revocation. Raise its maxmemory or run `desk ledger archive`, and keep maxmemory-policy noeviction.",
    READONLY: READ_ONLY,
    MASTERDOWN: READ_ONLY,
    MISCONF:
      "Redis cannot save to its disk (MISCONF), so nothing can be stored. Free space there, or fix its folder's permissions; its log says which.",
    NOREPLICAS:
      "Redis has too few replicas (NOREPLICAS), so nothing can be stored. Bring them back, or lower its min-replicas-to-write.",
    CLUSTERDOWN: CLUSTER,
    CROSSSLOT: CLUSTER,
    MOVED: CLUSTER,
  }),
);

/** Undefined unless the error is a reply from Redis, as opposed to a lost connection. */
export function causeOfReply(error: unknown): string | undefined {
  if (!(error instanceof Error) || error.name !== "ReplyError")
    return undefined;
  // Cut off the command's arguments, which Redis may quote and which may hold secrets.
  const [reply = ""] = messageOf(error).split(/, with args| script: /);
  if (/same slot|cluster node/.test(reply)) return CLUSTER;
  const [code = ""] = reply.split(" ");
  return CAUSES.get(code) ?? `Redis refused a command (${reply}).`;
}

/** The ledger's Lua scripts declare flags, which need Redis 7.0. */
export const isTooOld = (version: string) => Number.parseInt(version, 10) < 7;

export const tooOld = (what: string, version: string, fix: string) =>
  new Refusal(
    "unavailable",
    `${what} is version ${version}, and Decision Desk needs Redis 7.0 or later, or Valkey. ${fix}`,
  );
