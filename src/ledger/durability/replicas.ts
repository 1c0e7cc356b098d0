import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import { messageOf, Refusal } from "../../refusal.ts";
import { coalesce } from "../../time/coalesce.ts";
import { SECOND } from "../../time/duration.ts";
import { commit, teachCommit } from "../commit.ts";
import { connect, orUnavailable } from "../redis/connection.ts";
import { sideTable } from "../views/table.ts";
import { ConnectionLost, readServer } from "./server.ts";

const PATIENCE = 3 * SECOND;
const ONE_WAIT = SECOND;

const ticks = sideTable<string>("waits");

/** The primary is there, and its replicas have not confirmed. */
export class Unconfirmed extends Refusal {
  constructor(cause: string) {
    super("unavailable", cause);
  }
}

const NO_WAIT = new Unconfirmed(
  "Redis has replicas but refuses WAIT, so nothing can be confirmed and nothing is released. Allow WAIT, or set DESK_REPLICAS=0 to go without it.",
);

const tooFew = (found: number, wanted: number) =>
  new Unconfirmed(
    `Only ${found} of Redis's ${wanted} ${wanted === 1 ? "replica" : "replicas"} confirmed in time, so a failover could lose this, and nothing is released. Bring the replicas back, or set DESK_REPLICAS to the number that are left.`,
  );

/** Waits for replicas, on a connection of its own, since WAIT holds up whatever is behind it. */
export class Replicas {
  readonly #address: string;
  readonly #wanted: () => number;
  readonly #onServer: (id: string) => void;
  readonly #round = coalesce(() => this.#wait());
  #line?: { redis: Redis; server: string };
  #isClosed = false;

  /** `onServer` hears where the address has led each new connection. */
  constructor(
    address: string,
    wanted: () => number,
    onServer: (id: string) => void,
  ) {
    this.#address = address;
    this.#wanted = wanted;
    this.#onServer = onServer;
  }

  /** Resolves once the replicas have all that `server` has stored so far. */
  async confirm(server: string): Promise<void> {
    const giveUpAt = performance.now() + PATIENCE;
    for (;;) {
      const round = await this.#round().catch((error: unknown) => ({
        server,
        error,
      }));
      if (round.server !== server) {
        this.#hangUp();
        throw new ConnectionLost();
      }
      if (!round.error) return;
      const isFinal = this.#isClosed || round.error === NO_WAIT;
      if (isFinal || performance.now() >= giveUpAt) throw round.error;
      await sleep(50);
    }
  }

  /** Leaves a server that is no longer the one in use. */
  leaveUnless(server: string): void {
    if (this.#line?.server && this.#line.server !== server) this.#hangUp();
  }

  close(): void {
    this.#isClosed = true;
    this.#hangUp();
  }

  #hangUp(): void {
    this.#line?.redis.disconnect();
    this.#line = undefined;
  }

  /** It is never reconnected, so a write and the WAIT after it reach the same server. */
  async #dial() {
    const redis = await connect(this.#address);
    redis.once("close", () => redis.disconnect());
    teachCommit(redis);
    if (this.#isClosed) redis.disconnect();
    this.#line = { redis, server: "" };
    return this.#line;
  }

  async #wait(): Promise<{ server: string; error?: unknown }> {
    try {
      const line = this.#line ?? (await this.#dial());
      const { redis } = line;
      // WAIT may cover only its own connection's writes. This one comes after all the others.
      const tick = commit(redis, [["put", ticks.key, "last", randomUUID()]], {
        evenIfFull: true,
      });
      const [{ id }] = await Promise.all([
        readServer(redis),
        orUnavailable(tick),
      ]);
      if (line.server !== id) this.#onServer(id);
      line.server = id;
      const wanted = this.#wanted();
      const found = await redis.wait(wanted, ONE_WAIT).catch(unlessForbidden);
      if (found === undefined) return { server: id, error: NO_WAIT };
      if (found >= wanted) return { server: id };
      // The address may lead elsewhere by now.
      this.#hangUp();
      return { server: id, error: tooFew(found, wanted) };
    } catch (error) {
      this.#hangUp();
      throw error;
    }
  }
}

/** Undefined if Redis does not allow WAIT. */
function unlessForbidden(error: unknown): Promise<never> | undefined {
  const isForbidden = /^(NOPERM|ERR (unknown|unsupported))/i.test(
    messageOf(error),
  );
  return isForbidden ? undefined : orUnavailable(Promise.reject(error));
}
