// Inspects a Redis's configuration, and tells its operator what it would lose in a restart or a failover.
import type { Redis } from "ioredis";
import { Refusal } from "../../refusal.ts";
import { checkWritable, orUnavailable } from "../redis/connection.ts";
import { CLUSTER, isTooOld, tooOld } from "../redis/failure.ts";
import { infoFields } from "../redis/replies.ts";
import { quorums } from "./quorum.ts";
import { onlineReplicasIn } from "./server.ts";

export interface DurabilityReport {
  /** What this set-up keeps, and what it does not. */
  promise: string;
  /** What the operator should change, if anything. */
  fix?: string;
}

export interface SetUp {
  /** It forbids CONFIG, as hosted services do, so only the provider can change its settings. */
  isManaged: boolean;
  hasAppendOnlyFile: boolean;
  /** Absent if the provider hides it. */
  appendfsync?: string;
  evictionPolicy?: string;
  replicas: number;
  allowsWait: boolean;
  /** DESK_REPLICAS. */
  waitFor?: number;
}

export type Use = "ledger" | "queue";

const AFTER_A_LOSS: Record<Use, string> = {
  ledger:
    "The desk notices lost history, asks again for unused approvals and raises a P0, but cannot bring back what was lost.",
  queue: "Jobs and decisions that were waiting on it are then lost.",
};

/** Hosted services forbid CONFIG, but not INFO. */
async function readInfo(redis: Redis) {
  return infoFields(await orUnavailable(redis.info()));
}

/** Refuses a Redis that is too old or is a cluster. It runs no script. */
export async function refuseUnsupported(redis: Redis): Promise<void> {
  const info = await readInfo(redis);
  const version = info("redis_version");
  if (version && isTooOld(version))
    throw tooOld("Redis", version, "Upgrade it.");
  if (info("cluster_enabled") === "1")
    throw new Refusal("unavailable", CLUSTER);
}

/** Undefined where the provider hides it. */
async function readAppendfsync(redis: Redis): Promise<string | undefined> {
  const reply = await redis.config("GET", "appendfsync").catch(() => []);
  return Object.values(reply).at(-1);
}

/** A replica that is only missing for now, as after a failover, still counts. `waitFor` is DESK_REPLICAS. */
async function expectsReplica(redis: Redis, waitFor?: number) {
  if (waitFor !== undefined) return waitFor > 0;
  return (await orUnavailable(redis.exists(quorums.key))) === 1;
}

/**
 * Returns a refusal if this Redis would forget the ledger in ordinary use. Snapshots are not enough,
 * because a crash loses everything since the last. A `volatile-*` eviction policy spares the ledger.
 */
export async function refusalIfVolatile(
  redis: Redis,
  waitFor?: number,
): Promise<Refusal | undefined> {
  const info = await readInfo(redis);
  const refusal = (problem: string, fix: string) =>
    new Refusal(
      "unavailable",
      `The Redis in REDIS_URL ${problem}. ${fix}, or unset REDIS_URL to use the embedded Redis. For a ledger that you can afford to lose, set DESK_ALLOW_VOLATILE=1.`,
    );
  const policy = info("maxmemory_policy");
  if (policy?.startsWith("allkeys")) {
    return refusal(
      `would evict the ledger when it is full (${policy})`,
      "Set maxmemory-policy noeviction",
    );
  }
  const isKept =
    info("aof_enabled") === "1" ||
    Number(info("connected_slaves")) > 0 ||
    (await expectsReplica(redis, waitFor));
  if (isKept) return undefined;
  return refusal(
    "has no append-only file and no replica, so a restart would lose decisions",
    (await readAppendfsync(redis))
      ? "Set appendonly yes and appendfsync always"
      : "Add a replica or persistence in the provider's settings",
  );
}

const syncsEveryWrite = ({ hasAppendOnlyFile, appendfsync }: SetUp) =>
  hasAppendOnlyFile && appendfsync === "always";

function onRestart(setUp: SetUp): string {
  const stop = setUp.replicas > 0 ? " of all its servers" : "";
  if (syncsEveryWrite(setUp))
    return "It syncs every write to disk, so a restart loses nothing.";
  if (!setUp.hasAppendOnlyFile)
    return `It keeps no append-only file, so a restart${stop} loses all since its last snapshot, if it has one.`;
  const syncs = setUp.appendfsync
    ? "does not sync every write to disk"
    : "hides how often it syncs to disk";
  return `It ${syncs}, so a power cut${stop} may lose its last writes.`;
}

function onFailover(setUp: SetUp, use: Use): string {
  const { replicas, allowsWait, waitFor = replicas } = setUp;
  if (waitFor > replicas)
    return `DESK_REPLICAS is ${waitFor} but it has ${replicas}, so nothing is released.`;
  if (replicas === 0) return "It has no replica.";
  if (use === "queue" || waitFor === 0)
    return "A failover may lose its last writes.";
  if (!allowsWait)
    return "It has replicas but forbids WAIT, so nothing can be confirmed or released.";
  if (waitFor < replicas)
    return `A decision is confirmed by ${waitFor} of its ${replicas} replicas, so a failover to another may lose it.`;
  const them = replicas === 1 ? "replica" : `${replicas} replicas`;
  return `A release, denial, revocation or pause is confirmed by its ${them}, so a failover loses none of them.`;
}

function fixesFor(setUp: SetUp, use: Use): string[] {
  const { isManaged, hasAppendOnlyFile, replicas, waitFor = replicas } = setUp;
  const fixes = [];
  if (waitFor > replicas)
    fixes.push("Bring the replicas back, or lower DESK_REPLICAS.");
  if (use === "ledger" && waitFor > 0 && !setUp.allowsWait)
    fixes.push("Allow WAIT, or set DESK_REPLICAS=0 to go without it.");
  if (syncsEveryWrite(setUp)) return fixes;
  if (!isManaged) {
    // Replicas are not enough: a primary that restarts empty before a failover empties them too.
    const file = hasAppendOnlyFile ? "" : "appendonly yes and ";
    fixes.push(`Set ${file}appendfsync always.`);
  } else if (replicas === 0) {
    fixes.push(
      "In the provider's settings, add a replica or, where it is offered, have every write synced to disk.",
    );
  }
  return fixes;
}

export function durabilityOf(setUp: SetUp, use: Use): DurabilityReport {
  const sentences = [onFailover(setUp, use), onRestart(setUp)];
  const fixes = fixesFor(setUp, use);
  if (!syncsEveryWrite(setUp)) sentences.push(AFTER_A_LOSS[use]);
  const { evictionPolicy = "noeviction" } = setUp;
  if (evictionPolicy !== "noeviction") {
    sentences.unshift(
      `When full it evicts keys (${evictionPolicy}), and then nothing is promised.`,
    );
    const where = setUp.isManaged ? " in the provider's settings" : "";
    fixes.unshift(`Set maxmemory-policy noeviction${where}.`);
  }
  return { promise: sentences.join(" "), fix: fixes.join(" ") || undefined };
}

/** Refuses a Redis that is too old, is a cluster or takes no writes. */
export async function checkDurability(
  redis: Redis,
  use: Use = "ledger",
  waitFor?: number,
): Promise<DurabilityReport> {
  await refuseUnsupported(redis);
  await checkWritable(redis);

  const reply = await orUnavailable(redis.info());
  const info = infoFields(reply);
  const appendfsync = await readAppendfsync(redis);
  const waited = await redis.wait(waitFor ?? 0, 1000).catch(() => undefined);
  const setUp = {
    isManaged: appendfsync === undefined,
    hasAppendOnlyFile: info("aof_enabled") === "1",
    appendfsync,
    evictionPolicy: info("maxmemory_policy"),
    // Some providers do not list replicas in INFO. With DESK_REPLICAS set, WAIT counts them.
    replicas: Math.max(
      onlineReplicasIn(reply).length,
      (waitFor && waited) || 0,
    ),
    waitFor,
    allowsWait: waited !== undefined,
  };
  return durabilityOf(setUp, use);
}
