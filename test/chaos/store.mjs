// The run's Redis, alone or behind Sentinels, and the blows that each can take.
import { cpSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Redis } from "ioredis";
import { connectWithOfflineQueue } from "../../dist/src/ledger/redis/connection.js";
import { startRedis } from "../support/redis.mjs";
import { startSentinels } from "../support/sentinel.mjs";

/** Now and then one outlasts the lock on a job. */
const OUTAGES = [0, 0, 200, 500, 1000, 2000, 11_000];
/** A busy machine must not look like a dead primary. */
const DOWN_AFTER = 2000;
const REPLICAS = 2;
/** Replication is this far behind at most, unless a blow holds it back. */
const USUAL_LAG = 500;

async function freeze(run, { child }, time) {
  child.kill("SIGSTOP");
  await run.sleep(time);
  child.kill("SIGCONT");
}

/** One Redis that syncs every write. */
async function startAlone(run) {
  const server = await startRedis({ durable: true, socket: true });
  const client = new Redis(server.url, {
    maxRetriesPerRequest: null,
    retryStrategy: () => 100,
  }).on("error", () => {});
  const inDir = (name) => join(server.dir, name);
  const copies = {
    async snapshot() {
      await client.save();
      return () => renameSync(inDir("dump.rdb"), inDir("appendonly.aof"));
    },
    async "append-only file"() {
      // A rewrite would replace the files while they are copied.
      await client.config("SET", "auto-aof-rewrite-percentage", "0");
      const isIdle = async () =>
        (await client.info("persistence")).includes("rewrite_in_progress:0");
      await run.until(isIdle, "Redis to end its rewrite");
      cpSync(inDir("appendonlydir"), inDir("copy"), { recursive: true });
      return () => renameSync(inDir("copy"), inDir("appendonlydir"));
    },
  };
  return {
    env: { REDIS_URL: server.url },
    client,
    call: (...command) => client.call(...command),
    async kill(chance) {
      await server.kill();
      await run.sleep(chance.pick(OUTAGES));
      await server.start();
      return "redis";
    },
    async freeze(chance) {
      await freeze(run, server, chance.pick([200, 1000, 4000]));
      return "redis";
    },
    /** Takes a copy, and gives how to go back to it. `whileDown` runs before Redis starts again. */
    async backUp(way) {
      const putInPlace = await copies[way]();
      return async (whileDown) => {
        await server.kill();
        rmSync(inDir("appendonlydir"), { recursive: true });
        putInPlace();
        await whileDown();
        await server.start();
      };
    },
    async close() {
      client.disconnect();
      await server.close();
    },
  };
}

/** A primary, two replicas and three Sentinels. None has an append-only file, as on a managed Redis. */
async function startReplicated(run) {
  const rig = await startSentinels({
    replicas: REPLICAS,
    downAfter: DOWN_AFTER,
  });
  const client = connectWithOfflineQueue(rig.url);
  let primary = await rig.primary();
  const replicas = () => rig.servers.filter((one) => one !== primary);
  const follow = (server) =>
    server.start("--replicaof", "127.0.0.1", primary.port);
  /** A cut may end the command's own connection. */
  const call = async (...command) => {
    const attempt = async () =>
      (await rig.primary()).call(...command).then(
        (reply) => [reply],
        () => false,
      );
    return (await run.until(attempt, `an answer to ${command[0]}`))[0];
  };
  const successor = () =>
    run.until(async () => {
      const now = await rig.primary();
      return now !== primary && now;
    }, "a new primary");

  /** On a machine that is too busy, Sentinel may replace a primary that nothing has struck. That excuses no loss. */
  async function steady() {
    const now = await rig.healthy();
    if (now !== primary) run.count("unasked failovers");
    primary = now;
  }

  /** Each resolves once the old primary takes no more writes, or soon will not, and calls `atWorst` at the worst moment to write. */
  const failovers = {
    async planned(atWorst) {
      await rig.failover();
      atWorst();
    },
    async "after a kill"(atWorst) {
      atWorst();
      await primary.kill();
      await successor();
    },
    /** The primary goes on alone for a while, and what it wrote then dies with it. */
    async "to a replica that lags"(atWorst, chance) {
      for (const one of replicas()) one.freeze();
      await call("CLIENT", "KILL", "TYPE", "replica");
      atWorst();
      await run.sleep(chance.pick([1000, 4000]));
      await primary.kill();
      for (const one of replicas()) one.thaw();
      await successor();
    },
    /** The primary wakes up deposed, with its clients still connected. */
    async "after a freeze"(atWorst) {
      primary.freeze();
      atWorst();
      await successor();
      primary.thaw();
    },
  };

  return {
    env: { REDIS_URL: rig.url, DESK_REPLICAS: String(REPLICAS) },
    client,
    call,
    failoverWays: Object.keys(failovers),
    async failOver(way, atWorst, chance) {
      await steady();
      const from = Date.now() - USUAL_LAG;
      const old = primary;
      await failovers[way](atWorst, chance);
      primary = await rig.primary();
      const isKilled = !old.isRunning();
      const killedBy = Date.now();
      if (isKilled) await follow(old);
      primary = await rig.healthy();
      return { from, to: isKilled ? killedBy : Date.now() };
    },
    async kill(chance) {
      await steady();
      const isReplica = chance.odds(0.7);
      const server = chance.pick(isReplica ? replicas() : rig.sentinels);
      await server.kill();
      await run.sleep(chance.pick([0, 500, 2000]));
      await (isReplica ? follow(server) : server.start());
      await steady();
      return isReplica ? "replica" : "sentinel";
    },
    /** The primary wakes before it is given up. A replica may sleep past the wait for it. */
    async freeze(chance) {
      await steady();
      const isReplica = chance.odds(0.6);
      const times = isReplica ? [200, 1000, 4000] : [200, 500];
      const server = isReplica ? chance.pick(replicas()) : primary;
      await freeze(run, server, chance.pick(times));
      await steady();
      return isReplica ? "replica" : "redis";
    },
    async close() {
      client.disconnect();
      await rig.close();
    },
  };
}

export function startStore(run) {
  return run.options.failovers > 0 ? startReplicated(run) : startAlone(run);
}
