import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import { messageOf, Refusal } from "../../refusal.ts";
import { coalesce } from "../../time/coalesce.ts";
import { SECOND } from "../../time/duration.ts";
import { commit, defineCommit, type Step } from "../commit.ts";
import { connect, unavailable } from "../redis/connection.ts";
import { sideTable } from "../views/table.ts";
import { ConnectionLost, readServer } from "./server.ts";

const CONFIRM_TIMEOUT_MS = 3 * SECOND;
const WAIT_TIMEOUT_MS = SECOND;
const COMMAND_FORBIDDEN = /^(NOPERM|ERR (unknown|unsupported))/i;

const barriers = sideTable<string>("waits");

/** The primary is up, but its replicas have not confirmed a write. */
export class NotReplicated extends Refusal {
  constructor(message: string) {
    super("unavailable", message);
  }
}

const WAIT_FORBIDDEN = new NotReplicated(
  "Redis has replicas but refuses WAIT, so nothing can be confirmed and nothing is released. Allow WAIT, or set DESK_REPLICAS=0 to go without it.",
);

const tooFewReplicas = (found: number, wanted: number) =>
  new NotReplicated(
    `Only ${found} of Redis's ${wanted} ${wanted === 1 ? "replica" : "replicas"} confirmed in time, so a failover could lose this, and nothing is released. Bring the replicas back, or set DESK_REPLICAS to the number that are left.`,
  );

/** Waits for replicas. It has its own connection, because WAIT blocks the commands behind it. */
export class Replicas {
  readonly #address: string;
  readonly #quorum: () => number;
  readonly #onConnect: (server: string) => void;
  /** Transactions that wait at the same time share one WAIT. */
  readonly #sharedWait = coalesce(() => this.#wait());
  #connection?: { redis: Redis; server: string };
  #isClosed = false;

  /** `onConnect` is told which server each new connection has reached. */
  constructor(
    address: string,
    quorum: () => number,
    onConnect: (server: string) => void,
  ) {
    this.#address = address;
    this.#quorum = quorum;
    this.#onConnect = onConnect;
  }

  /** Resolves once the replicas have everything that `server` has stored so far. */
  async confirm(server: string): Promise<void> {
    const deadline = performance.now() + CONFIRM_TIMEOUT_MS;
    for (;;) {
      const result = await this.#sharedWait().catch((error: unknown) => {
        return { server, error };
      });
      if (result.server !== server) {
        this.#disconnect();
        throw new ConnectionLost();
      }
      if (!result.error) return;
      const isFinal = this.#isClosed || result.error === WAIT_FORBIDDEN;
      if (isFinal || performance.now() >= deadline) throw result.error;
      await sleep(50);
    }
  }

  disconnectUnlessOn(server: string): void {
    const connectedTo = this.#connection?.server;
    if (connectedTo && connectedTo !== server) this.#disconnect();
  }

  close(): void {
    this.#isClosed = true;
    this.#disconnect();
  }

  #disconnect(): void {
    this.#connection?.redis.disconnect();
    this.#connection = undefined;
  }

  /** The connection never reconnects by itself, so a write and the WAIT after it reach one server. */
  async #connect() {
    const redis = await connect(this.#address);
    redis.once("close", () => redis.disconnect());
    defineCommit(redis);
    if (this.#isClosed) redis.disconnect();
    this.#connection = { redis, server: "" };
    return this.#connection;
  }

  async #wait(): Promise<{ server: string; error?: unknown }> {
    try {
      const connection = this.#connection ?? (await this.#connect());
      const { redis } = connection;
      // WAIT only promises to cover its own connection's writes. So make one, which replicas
      // receive after all the earlier writes of other connections.
      const barrier: Step = ["put", barriers.key, "last", randomUUID()];
      const written = commit(redis, [barrier], { evenIfFull: true });
      const [{ id: server }] = await Promise.all([readServer(redis), written]);
      if (connection.server !== server) this.#onConnect(server);
      connection.server = server;
      const wanted = this.#quorum();
      const found = await redis.wait(wanted, WAIT_TIMEOUT_MS).catch((error) => {
        if (!COMMAND_FORBIDDEN.test(messageOf(error))) throw unavailable(error);
      });
      if (found === undefined) return { server, error: WAIT_FORBIDDEN };
      if (found >= wanted) return { server };
      // Connect again for the next try, since the address may lead to a new primary by now.
      this.#disconnect();
      return { server, error: tooFewReplicas(found, wanted) };
    } catch (error) {
      this.#disconnect();
      throw error;
    }
  }
}
