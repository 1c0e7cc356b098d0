// One look at Redis: which server it is, what replicas it has, and whether its history is whole.

import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import { isRecorded, type Loss } from "../../holds/rewind.ts";
import { coalesce } from "../../time/coalesce.ts";
import { SECOND } from "../../time/duration.ts";
import { archiveHead, HEAD } from "../archive/archive.ts";
import { commit, type Step } from "../commit.ts";
import { timeOfEntry } from "../entry-ids.ts";
import { Ledger } from "../ledger.ts";
import { jsonOf } from "../reader.ts";
import { orUnavailable } from "../redis/connection.ts";
import { STREAM_KEY, sideTable } from "../views/table.ts";
import { ALL_PAUSES, pauses } from "../views/views.ts";
import { guardFor, type Marks } from "./marks.ts";
import { nextQuota, type Quota, quotas } from "./quota.ts";
import { callRoll, mustSign, type Signature } from "./roll.ts";
import { ConnectionLost, readServer, type Server } from "./server.ts";
import type { Mark, Witness } from "./witness.ts";

/** How long another machine has to vouch for a new server. */
const AWAITED_FOR = 8 * SECOND;

const roll = sideTable<Signature>("roll");
const ledgerIds = sideTable<string>("ledger");
const ONLY = "only";

/** Each writes through the ledger given, which no keeper holds up, and does nothing that is done already. */
export interface Recovery {
  recordLoss(ledger: Ledger, loss: Loss): Promise<void>;
  revokeAgain(ledger: Ledger, tokenHashes: string[]): Promise<void>;
}

export interface Sighting {
  server: Server;
  quota: Quota;
  /** Marks that are in the ledger, or excused. */
  checked: Mark[];
  isVouchedFor: boolean;
}

export class Lookout {
  /** Set for a service, which signs the roll. */
  process?: string;
  readonly #ledger: Ledger;
  readonly #witness: Witness;
  readonly #marks: Marks;
  readonly #recovery: Recovery;
  readonly #fixedReplicas?: number;
  #closings = 0;
  #server?: string;
  #awaitedSince?: number;
  /** The server on which the latest loss was recorded. */
  #rewoundOn?: string;

  constructor(
    redis: Redis,
    witness: Witness,
    marks: Marks,
    recovery: Recovery,
    fixedReplicas?: number,
  ) {
    this.#ledger = new Ledger(redis);
    this.#witness = witness;
    this.#marks = marks;
    this.#recovery = recovery;
    this.#fixedReplicas = fixedReplicas;
    redis.on("close", () => {
      this.#closings++;
      this.#server = undefined;
    });
  }

  readonly look = coalesce(async (): Promise<Sighting> => {
    const closings = this.#closings;
    const sighting = await this.#survey();
    if (closings === this.#closings) return sighting;
    this.#server = undefined;
    throw new ConnectionLost();
  });

  async #survey(): Promise<Sighting> {
    const ledger = this.#ledger;
    let checked = await this.#marks.all();
    const [server, signed, known, isWhole] = await Promise.all([
      readServer(ledger.redis),
      ledger.getAll(roll),
      ledger.get(quotas, ONLY),
      this.#has(checked.filter((mark) => this.#marks.isOwed(mark))),
    ]);
    if (!isWhole || server.id !== this.#server) {
      checked = await this.#accountForMarks(server);
      this.#server = server.id;
      this.#awaitedSince = undefined;
    }

    const steps: Step[] = [];
    const { process } = this;
    const { absent, spent } = callRoll(signed, server, this.#witness.id);
    if (process && mustSign(signed.get(process), server)) {
      const own = {
        witness: this.#witness.id,
        server: server.id,
        at: server.now,
      };
      steps.push(["put", roll.key, process, jsonOf(own)]);
    }
    const others = spent.filter((one) => one !== process);
    // What this machine vouches for is struck off only beside its signature.
    if (process) steps.push(...others.map(strikeOff));
    // A backup that is restored elsewhere remembers replicas that this server never had.
    const isRestored =
      this.#rewoundOn === server.id && known?.server !== server.id;
    const quota = nextQuota(
      isRestored ? undefined : known,
      server,
      this.#fixedReplicas,
    );
    if ((known || quota.count > 0) && jsonOf(known) !== jsonOf(quota))
      steps.push(["put", quotas.key, ONLY, jsonOf(quota)]);
    // A Redis that takes no writes releases nothing, and allowed calls still pass.
    if (steps.length > 0) await this.#write(steps).catch(() => {});

    const isVouchedFor = await this.#settleAbsent(absent, signed, server);
    return { server, quota, checked, isVouchedFor };
  }

  async #has(marks: Mark[]): Promise<boolean> {
    if (marks.length === 0) return true;
    const guards = marks.map(guardFor);
    return (await orUnavailable(commit(this.#ledger.redis, guards))) !== "gone";
  }

  /** Has the loss of any mark recorded, and gives them all. */
  async #accountForMarks(server: Server): Promise<Mark[]> {
    const marks = this.#marks;
    marks.ledger = await this.#ledgerId();
    const all = await marks.all();
    const found = await Promise.all(all.map((mark) => this.#has([mark])));
    await this.#readExcuses();
    const lost = all.filter((mark, at) => !found[at] && marks.isOwed(mark));
    if (lost.length > 0) {
      const times = lost.map(({ entry }) => timeOfEntry(entry));
      await this.#recordLoss("missing", Math.max(...times), server);
    }
    // Also where another machine has recorded the loss: it did not know of these.
    if (found.includes(false))
      await this.#recovery.revokeAgain(this.#ledger, this.#witness.revoked());
    return all;
  }

  async #readExcuses(): Promise<void> {
    const [archived, stored] = await Promise.all([
      this.#ledger.get(archiveHead, HEAD),
      this.#ledger.get(pauses, ALL_PAUSES),
    ]);
    this.#rewoundOn = stored?.rewind?.server;
    this.#marks.excusedUntil = Math.max(
      timeOfEntry(archived?.newest.ends[STREAM_KEY] ?? "0"),
      stored?.rewind?.through ?? 0,
    );
  }

  async #recordLoss(cause: Loss["cause"], lastKnown: number, server: Server) {
    // Others may have written since, on what was left.
    const lastKept = await orUnavailable(
      this.#ledger.redis.xrevrange(STREAM_KEY, lastKnown, "-", "COUNT", 1),
    );
    const since = lastKept[0] && timeOfEntry(lastKept[0][0]);
    const through = Math.max(lastKnown, server.now);
    const loss = { cause, server: server.id, since, lastKnown, through };
    await this.#recovery.recordLoss(this.#ledger, loss);
    await this.#readExcuses();
  }

  /** True once nobody is awaited. One that does not come may have acknowledged anything. */
  async #settleAbsent(
    absent: string[],
    signed: Map<string, Signature>,
    server: Server,
  ): Promise<boolean> {
    if (absent.length === 0) return true;
    const times = absent.map((process) => signed.get(process)?.at ?? 0);
    const lastKnown = Math.max(...times);
    const { rewind } = (await this.#ledger.get(pauses, ALL_PAUSES)) ?? {};
    if (
      !isRecorded({ cause: "unvouched", server: server.id, lastKnown }, rewind)
    ) {
      this.#awaitedSince ??= server.now;
      // A command does not stay to wait, and releases nothing.
      if (!this.process || server.now - this.#awaitedSince < AWAITED_FOR)
        return false;
      await this.#recordLoss("unvouched", lastKnown, server);
    }
    await this.#write(absent.map(strikeOff));
    return true;
  }

  /** A snapshot from before the id was stored gets the same one again. */
  async #ledgerId(): Promise<string> {
    const known = await this.#ledger.get(ledgerIds, ONLY);
    if (known) return known;
    const { redis } = this.#ledger;
    const first = await orUnavailable(
      redis.xrange(STREAM_KEY, "-", "+", "COUNT", 1),
    );
    const id = first[0]?.[0] ?? randomUUID();
    const outcome = await this.#write([
      ["same", ledgerIds.key, ONLY, ""],
      ["put", ledgerIds.key, ONLY, jsonOf(id)],
    ]);
    return outcome === "clash" ? this.#ledgerId() : id;
  }

  #write(steps: Step[]) {
    return orUnavailable(
      commit(this.#ledger.redis, steps, { evenIfFull: true }),
    );
  }

  /** After a clean stop, the ledger holds all that this process acknowledged, and nobody need wait for it. */
  async leave(): Promise<void> {
    const { process } = this;
    if (!process) return;
    await this.look();
    this.process = undefined;
    await this.#write([strikeOff(process)]);
  }
}

const strikeOff = (process: string): Step => ["put", roll.key, process, ""];
