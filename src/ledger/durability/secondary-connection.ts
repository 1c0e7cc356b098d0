import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import { SECOND } from "../../time/duration.ts";
import { type Periodic, runPeriodically } from "../../time/periodic.ts";
import type { Ledger } from "../ledger.ts";
import {
  connectFailFast,
  connectWithOfflineQueue,
} from "../redis/connection.ts";
import { ConnectionLost, readServer, type Server } from "./server.ts";

const RECONNECT_WAIT_MS = SECOND / 2;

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
      () => this.align(),
      () => {},
    );
    void this.#aligning.runNow();
  }

  /** Brings this connection and the ledger's to one server. If Redis is down, it gives up quietly. */
  async align(): Promise<void> {
    await this.write(async () => {}).catch(() => {});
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
      if ((await server).id === epoch.server) {
        await work();
        if (durability.isCurrent(epoch) && this.#server === server) return;
        continue;
      }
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
