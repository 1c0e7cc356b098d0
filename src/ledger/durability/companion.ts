import type { Redis } from "ioredis";
import { coalesce } from "../../time/coalesce.ts";
import { SECOND } from "../../time/duration.ts";
import type { Ledger } from "../ledger.ts";
import {
  connectFailFast,
  connectWithOfflineQueue,
} from "../redis/connection.ts";

type Work = () => Promise<unknown>;

/**
 * A further connection to Redis, for blocking reads and for queues. Connections follow a failover
 * one by one, and a replaced primary may go on taking writes, so this one is kept on the ledger's
 * server. With no `ledger`, it leads to another Redis, of which nothing is promised.
 */
export class Companion {
  readonly redis: Redis;
  readonly #ledger?: Ledger;
  readonly #timer: NodeJS.Timeout;

  /** `waits` is whether a command waits for a Redis that is away. */
  constructor(address: string, ledger?: Ledger, { waits = true } = {}) {
    this.redis = (waits ? connectWithOfflineQueue : connectFailFast)(address);
    this.#ledger = ledger;
    // Apart from its commands, which a replaced primary may refuse or never answer.
    const keepUp = coalesce(() => this.catchUp());
    this.#timer = setInterval(keepUp, SECOND).unref();
    void keepUp();
  }

  /** Before the ledger judges what was read here. It never fails: if the ledger is away, its next reader meets that. */
  async catchUp(): Promise<void> {
    await this.write(async () => {}).catch(() => {});
  }

  /** Runs `work` again until this connection and the ledger's have stayed on one server throughout. */
  async write(work: Work): Promise<void> {
    const keeper = this.#ledger?.keeper;
    await (keeper ? keeper.alongside(this.redis, work) : work());
  }

  /** As `write`, and then waits for the replicas. */
  async writeDurably(work: Work): Promise<void> {
    await (this.#ledger?.read(() => this.write(work)) ?? work());
  }

  close(): void {
    clearInterval(this.#timer);
    this.redis.disconnect();
  }
}
