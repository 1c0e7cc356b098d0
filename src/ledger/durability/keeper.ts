// Stands between the ledger and every answer: it has replicas confirm what is stored, remembers
// outside Redis what was acknowledged, and has any loss of that recorded before the next release.
// It alone follows a failover: it knows which server is in use, and brings every connection there.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import { Refusal } from "../../refusal.ts";
import { coalesce } from "../../time/coalesce.ts";
import { SECOND } from "../../time/duration.ts";
import type { Step } from "../commit.ts";
import type { LedgerEvent } from "../events.ts";
import type { Ledger } from "../ledger.ts";
import { orUnavailable } from "../redis/connection.ts";
import { STREAM_KEY } from "../views/table.ts";
import { Lookout, type Recovery, type Sighting } from "./lookout.ts";
import { Marks } from "./marks.ts";
import { MISSED_FOR } from "./quota.ts";
import { Replicas, Unconfirmed } from "./replicas.ts";
import { ConnectionLost, serverOf } from "./server.ts";
import type { Stake } from "./stakes.ts";
import { readUnconfirmed } from "./unconfirmed.ts";
import type { Witness } from "./witness.ts";

const LOOK_EVERY = SECOND;
/** How long a connection that was hung up takes to be made again. */
const BACK_AFTER = SECOND / 2;

export interface Protection {
  address: string;
  witness: Witness;
  /** The last entry that this machine saw sealed. */
  lastSealed(): Promise<string | undefined>;
  /** How many replicas to wait for, if the operator has said. */
  replicas?: number;
  recovery: Recovery;
}

/** One connection to one server whose history was found whole. A decision begins and ends in the same one. */
export type Stay = { server: string };

export class Keeper {
  readonly #redis: Redis;
  readonly #witness: Witness;
  readonly #marks: Marks;
  readonly #lookout: Lookout;
  readonly #replicas: Replicas;
  #stay?: Stay;
  #latest?: Sighting;

  constructor(redis: Redis, setup: Protection) {
    const { address, witness, lastSealed, replicas, recovery } = setup;
    this.#redis = redis;
    this.#witness = witness;
    this.#marks = new Marks(witness, lastSealed);
    this.#lookout = new Lookout(
      redis,
      witness,
      this.#marks,
      recovery,
      replicas,
    );
    this.#replicas = new Replicas(
      address,
      () => this.#wanted,
      (server) => {
        // The address leads elsewhere now, and the old primary may go on taking writes.
        if (this.#stay && this.#stay.server !== server) redis.disconnect(true);
      },
    );
    redis.on("close", () => this.doubt());
  }

  get #wanted(): number {
    return this.#latest?.quota.count ?? 0;
  }

  /** Has the next decision look at Redis first. */
  doubt(): void {
    this.#stay = undefined;
  }

  /** The id of the Redis last seen, which changes with each start and failover. */
  get server(): string | undefined {
    return this.#latest?.server.id;
  }

  isCurrent(stay: Stay): boolean {
    return stay === this.#stay;
  }

  guards(): Step[] {
    return this.#marks.guards();
  }

  /** Before a decision reads anything. */
  enter(): Stay | Promise<Stay> {
    return this.#stay ?? this.#look().then(({ stay }) => stay);
  }

  async #look() {
    const sighting = await this.#lookout.look();
    const { id: server } = sighting.server;
    const stay = this.#stay?.server === server ? this.#stay : { server };
    this.#replicas.leaveUnless(server);
    this.#latest = sighting;
    this.#stay = stay;
    return { stay, ...sighting };
  }

  /** Connections follow a failover one by one, and a replaced primary may go on taking writes. */
  async alongside(other: Redis, work: () => Promise<unknown>): Promise<void> {
    for (let misses = 0; ; ) {
      if (other.status === "end") throw new ConnectionLost();
      const stay = await this.enter();
      const reached = serverOf(other);
      if ((await reached).id !== stay.server) {
        // Either may have stayed behind. Requests depend on the ledger's, so that comes second.
        const behind = misses++ % 2 === 0 ? other : this.#redis;
        if (behind.status === "ready") behind.disconnect(true);
        await sleep(BACK_AFTER);
        continue;
      }
      await work();
      if (this.isCurrent(stay) && serverOf(other) === reached) return;
    }
  }

  /** Before a brake or a release is stored. False if the decision is stale by now. */
  async prepare(
    stay: Stay,
    stake: Stake,
    events: readonly LedgerEvent[],
  ): Promise<boolean> {
    this.#noteRevocations(events);
    const { isVouchedFor } = await this.#look();
    if (stake !== "release") return true;
    if (!isVouchedFor) {
      await this.awaitRoll();
      return false;
    }
    // An approval is not spent on an answer that could not be given.
    this.#marks.checkWritable();
    if (this.#wanted > 0 && this.isCurrent(stay))
      await this.#replicas.confirm(stay.server);
    return true;
  }

  /** Whether every machine has checked its marks on this server. It asks Redis nothing. */
  get isVouchedFor(): boolean {
    return this.#latest?.isVouchedFor ?? false;
  }

  async awaitRoll(): Promise<void> {
    while (!(await this.#look()).isVouchedFor) await sleep(100);
  }

  /** After the commit and before the answer. With no `entry`, the answer rests on what was read. */
  async secure(stay: Stay, stake: Stake, entry?: string): Promise<void> {
    if (stake === "news" && !entry && this.#wanted === 0) return;
    const checked = this.#latest?.checked ?? [];
    const last = entry ?? (await this.#lastEntry(stay));
    await this.#confirm(stay, stake, entry !== undefined);
    if (!last) return;
    const saved = this.#marks.advance(last).then(() => {
      if (stake === "news") return undefined;
      // An earlier process's mark that stayed would be found unchanged after a restore.
      if (this.isCurrent(stay)) this.#marks.dropEarlier(checked);
      return this.#witness.sync();
    });
    // A full disk stops releases, but not a denial or the cards that would tell of it.
    await (stake === "release" ? saved : saved.catch(() => {}));
  }

  /** Before the commit, whose reply may be lost. */
  #noteRevocations(events: readonly LedgerEvent[]): void {
    try {
      for (const event of events) {
        if (event.type === "token.revoked")
          this.#witness.addRevoked(event.hash);
      }
    } catch {
      // The revocation goes on, and the P0 of a loss asks for the tokens to be checked.
    }
  }

  async #confirm(stay: Stay, stake: Stake, hasWritten: boolean) {
    // A later server's count says nothing of what this one needed.
    if (this.#wanted === 0 && this.#latest?.server.id === stay.server) return;
    if (stake === "news" && this.#isLongShort(stay)) return;
    await this.#replicas.confirm(stay.server).catch((error) => {
      if (!(error instanceof Unconfirmed)) throw error;
      // Holds and cards go on. Their loss is noticed, and releases nothing.
      if (stake === "news") return;
      if (stake === "release" || !hasWritten) throw error;
      const words = `This is stored and in force, but not confirmed. ${error.message}`;
      throw new Refusal("unavailable", words);
    });
  }

  #isLongShort(stay: Stay): boolean {
    if (!this.#latest || !this.isCurrent(stay)) return false;
    const { quota, server } = this.#latest;
    return server.now - (quota.shortSince ?? server.now) >= MISSED_FOR;
  }

  async #lastEntry(stay: Stay): Promise<string | undefined> {
    const latest = this.#redis.xrevrange(STREAM_KEY, "+", "-", "COUNT", 1);
    const id = (await orUnavailable(latest))[0]?.[0];
    if (this.isCurrent(stay)) return id;
    throw new ConnectionLost();
  }

  /** Has any loss of history recorded now. */
  async checkHistory(): Promise<void> {
    await this.#look();
  }

  /** Refuses unless a release could be confirmed now. */
  async check(): Promise<void> {
    const { stay } = await this.#look();
    this.#marks.checkWritable();
    if (this.#wanted > 0) await this.#replicas.confirm(stay.server);
  }

  /** Keeps up with what other machines store, so that this one would miss it too. */
  async #follow(): Promise<void> {
    const { stay, checked } = await this.#look();
    const clearUnconfirmed = await readUnconfirmed(this.#redis);
    const last = await this.#lastEntry(stay);
    if (!last || (this.#marks.areAt(last, checked) && !clearUnconfirmed))
      return;
    await this.#confirm(stay, "release", false);
    if (!this.isCurrent(stay)) return;
    await this.#marks.advance(last);
    this.#marks.dropEarlier(checked);
    if (!clearUnconfirmed) return;
    await this.#witness.sync();
    await clearUnconfirmed();
  }

  /** For a service: signs the roll, and looks every second from now on. Gives how to stop. */
  async start(onFailure: (error: unknown) => void) {
    this.#lookout.process = randomUUID();
    await this.awaitRoll();
    const follow = coalesce(() => this.#follow().catch(onFailure));
    const timer = setInterval(follow, LOOK_EVERY).unref();
    return () => {
      clearInterval(timer);
      return this.#lookout.leave().catch(onFailure);
    };
  }

  close(): void {
    this.#replicas.close();
  }
}

/** From now on the ledger's answers wait for replicas, and its lost history is noticed. */
export function protect(ledger: Ledger, setup: Protection): void {
  ledger.keeper = new Keeper(ledger.redis, setup);
}
