// Why Redis failed, in words that name the fix.
import { messageOf } from "../../refusal.ts";

export const READ_ONLY =
  "Redis is a read-only replica, so nothing can be stored. Point its address at the primary, or promote it with REPLICAOF NO ONE.";

export const CLUSTER =
  "Redis is a cluster, which Decision Desk cannot use. Give it a Redis with cluster mode off.";

/** By the first word of Redis's error. */
const CAUSES = new Map(
  Object.entries({
    OOM: "Redis is full (out of memory), so nothing can be stored but a denial, a pause or a revocation. Raise its maxmemory or run `desk ledger archive`, and keep maxmemory-policy noeviction.",
    READONLY: READ_ONLY,
    MASTERDOWN: READ_ONLY,
    MISCONF:
      "Redis cannot save to its disk (MISCONF), so nothing can be stored. Free space there, or mend its folder's permissions; its log says which.",
    NOREPLICAS:
      "Redis has too few replicas (NOREPLICAS), so nothing can be stored. Bring them back, or lower its min-replicas-to-write.",
    CLUSTERDOWN: CLUSTER,
    CROSSSLOT: CLUSTER,
    MOVED: CLUSTER,
  }),
);

/** The cause, if the error is Redis's own reply and not a lost connection. */
export function causeOfReply(error: unknown): string | undefined {
  if (!(error instanceof Error) || error.name !== "ReplyError")
    return undefined;
  // Redis may go on to quote the command's arguments.
  const [reply = ""] = messageOf(error).split(/, with args| script: /);
  if (/same slot|cluster node/.test(reply)) return CLUSTER;
  const [code = ""] = reply.split(" ");
  return CAUSES.get(code) ?? `Redis refused a command (${reply}).`;
}
