import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import pRetry from "p-retry";
import { SECOND } from "../../time/duration.ts";
import { type Periodic, runPeriodically } from "../../time/periodic.ts";
import type { Ledger } from "../ledger.ts";
import {
  connectFailFast,
  connectWithOfflineQueue,
} from "../redis/connection.ts";
import { ConnectionLost, readServer, type Server } from "./server.ts";

const RECONNECT_WAIT_MS = SECOND / 2;
const ALIGN_RETRIES = {
  retries: 20,
  factor: 1,
  minTimeout: RECONNECT_WAIT_MS,
  unref: true,
};

type Work = () => Promise<unknown>;

/**
 * An extra connection to Redis, for blocking reads and job queues. In a failover each connection
 * moves at its own time, and the replaced primary may go on taking writes that are then lost. So
 * this one is kept on the same server as the ledger's. With no `ledger`, it is a plain connection to
 * some other Redis.
 */
export class SecondaryConnection {
  readonly redis: Redis;
  readonly #ledger?: Ledger;
  readonly #aligning: Periodic;
  /** The server that this connection has reached. The promise is replaced after a disconnection. */
  #server?: Promise<Server>;

  /** With `failFast`, a command fails while Redis is down. Otherwise it waits for Redis. */
  constructor(address: string, ledger?: Ledger, { failFast = false } = {}) {
    const connect = failFast ? connectFailFast : connectWithOfflineQueue;
    this.redis = connect(address).on("close", () => {
      this.#server = undefined;
    });
    this.#ledger = ledger;
    // Commands alone would not move it, since a replaced primary may refuse them or never answer.
    this.#aligning = runPeriodically(
      SECOND,
      () => this.#tryToAlign(),
      () => {},
    );
    void this.#aligning.runNow();
  }

  /** Brings this connection and the ledger's to one server. If Redis stays down, it gives up quietly. */
  async align(): Promise<void> {
    // A try fails while the ledger's connection is moving, which any secondary one may have caused.
    await pRetry(() => this.#tryToAlign(), ALIGN_RETRIES).catch(() => {});
  }

  /** Runs `work`, and repeats it until both connections stayed on one server from start to end. */
  async write(work: Work): Promise<void> {
    const ledger = this.#ledger;
    const durability = ledger?.durability;
    if (!durability) return void (await work());
    for (let mismatches = 0; ; ) {
      if (this.redis.status === "end") throw new ConnectionLost();
      const epoch = await durability.currentEpoch();
      const server = this.#currentServer();
      const isUnchanged = () =>
        durability.isCurrent(epoch) && this.#server === server;
      if ((await server).id === epoch.server) {
        await work();
        if (isUnchanged()) return;
        continue;
      }
      // One of them has moved since it was asked, so they may agree by now.
      if (!isUnchanged()) continue;
      // Either may be the one on the old server. Try this one first, as requests need the ledger's.
      const stale = mismatches++ % 2 === 0 ? this.redis : ledger.redis;
      if (stale.status === "ready") stale.disconnect(true);
      await sleep(RECONNECT_WAIT_MS);
    }
  }

  /** Like `write`, and then waits for the replicas. */
  async writeDurably(work: Work): Promise<void> {
    await (this.#ledger?.read(() => this.write(work)) ?? work());
  }

  close(): void {
    void this.#aligning.stop();
    this.redis.disconnect();
  }

  #tryToAlign(): Promise<void> {
    return this.write(async () => {});
  }

  #currentServer(): Promise<Server> {
    if (this.#server) return this.#server;
    // PING first: ioredis sends INFO before a connection is ready, and never settles it if that closes.
    const whenReady = this.redis.ping().catch(() => {});
    const server = whenReady.then(() => readServer(this.redis));
    server.catch(() => {
      if (this.#server === server) this.#server = undefined;
    });
    this.#server = server;
    return server;
  }
}
