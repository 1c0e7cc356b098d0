// What a Redis would keep through a restart or a failover, in words for whoever runs it.
import type { Redis } from "ioredis";
import { Refusal } from "../../refusal.ts";
import { checkWritable, orUnavailable } from "../redis/connection.ts";
import { CLUSTER } from "../redis/failure.ts";
import { infoFields } from "../redis/replies.ts";
import { isTooOld, tooOld } from "../redis/version.ts";
import { quorums } from "./quorum.ts";
import { onlineReplicasIn } from "./server.ts";

export interface Durability {
  /** What this set-up keeps, and what it does not. */
  promise: string;
  /** Set if it should be changed. Only what its operator is able to do. */
  fix?: string;
}

export interface SetUp {
  /** It forbids CONFIG, as hosted services do, so its settings are the provider's. */
  isManaged: boolean;
  hasAppendOnlyFile: boolean;
  /** Absent where it is hidden. */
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

/** One that is being replaced, as after a failover, still counts. `waitFor` is DESK_REPLICAS. */
async function expectsReplica(redis: Redis, waitFor?: number) {
  if (waitFor !== undefined) return waitFor > 0;
  return (await orUnavailable(redis.exists(quorums.key))) === 1;
}

/**
 * The refusal for a Redis that would forget the ledger in ordinary use. Snapshots do not count,
 * since a crash loses all since the last one. A `volatile-*` policy evicts only keys that expire.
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
    // With replicas too: a primary that restarts empty before it is failed over empties them.
    const file = hasAppendOnlyFile ? "" : "appendonly yes and ";
    fixes.push(`Set ${file}appendfsync always.`);
  } else if (replicas === 0) {
    fixes.push(
      "In the provider's settings, add a replica or, where it is offered, have every write synced to disk.",
    );
  }
  return fixes;
}

export function durabilityOf(setUp: SetUp, use: Use): Durability {
  const said = [onFailover(setUp, use), onRestart(setUp)];
  const fixes = fixesFor(setUp, use);
  if (!syncsEveryWrite(setUp)) said.push(AFTER_A_LOSS[use]);
  const { evictionPolicy = "noeviction" } = setUp;
  if (evictionPolicy !== "noeviction") {
    said.unshift(
      `When full it evicts keys (${evictionPolicy}), and then nothing is promised.`,
    );
    const where = setUp.isManaged ? " in the provider's settings" : "";
    fixes.unshift(`Set maxmemory-policy noeviction${where}.`);
  }
  return { promise: said.join(" "), fix: fixes.join(" ") || undefined };
}

/** Refuses a Redis that is too old, is a cluster or takes no writes. */
export async function checkDurability(
  redis: Redis,
  use: Use = "ledger",
  waitFor?: number,
): Promise<Durability> {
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
    // Where INFO does not list them, the operator has given their number and WAIT counts them.
    replicas: Math.max(
      onlineReplicasIn(reply).length,
      (waitFor && waited) || 0,
    ),
    waitFor,
    allowsWait: waited !== undefined,
  };
  return durabilityOf(setUp, use);
}
