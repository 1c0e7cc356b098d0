import { titleOf } from "../calls/answer.ts";
import type { Hold, Ruling } from "../calls/hold.ts";
import { after, type HoldChange } from "../calls/hold-events.ts";
import { NO_PAUSES, type Pauses } from "../calls/pauses.ts";
import { catchUp, type Moment } from "../calls/recount.ts";
import { severityOfHold } from "../desk/ranking.ts";
import type { Records } from "../ledger/ledger.ts";
import type { Transaction } from "../ledger/transaction.ts";
import {
  ALL_PAUSES,
  findings,
  holds,
  pauses,
  tokens,
} from "../ledger/views.ts";
import { Refusal } from "../refusal.ts";
import { awaitedFor, decidersOf } from "../team/authority.ts";
import { peopleNamed } from "../team/team.ts";
import type { Desk } from "./desk.ts";
import { faultId, raiseIn } from "./faults.ts";
import { notify } from "./notices.ts";

export async function pausesIn(records: Records): Promise<Pauses> {
  return (await records.get(pauses, ALL_PAUSES)) ?? NO_PAUSES;
}

export function noSuchHold(): Refusal {
  return new Refusal("not_found", "There is no such call. Check its id.");
}

/** A hold inside a transaction: each change is emitted, and shows in `hold` at once. */
export class HoldDraft {
  hold: Hold;
  readonly moment: Moment;
  readonly #desk: Desk;
  readonly #tx: Transaction;

  private constructor(desk: Desk, tx: Transaction, hold: Hold, moment: Moment) {
    this.#desk = desk;
    this.#tx = tx;
    this.hold = hold;
    this.moment = moment;
  }

  static async load(desk: Desk, tx: Transaction, id: string) {
    const [hold, pauses] = await Promise.all([tx.get(holds, id), pausesIn(tx)]);
    if (!hold) throw noSuchHold();
    const votedWith = await Promise.all(
      hold.votes.map(({ token }) =>
        token ? tx.get(tokens, token) : undefined,
      ),
    );
    const revokedTokens = new Set(
      votedWith.flatMap((token) => (token?.revokedAt ? [token.hash] : [])),
    );
    // The clock and the team are read last, so that a slow Redis cannot make them stale.
    const { team } = desk.config;
    const moment = { now: desk.now(), team, pauses, revokedTokens };
    return new HoldDraft(desk, tx, hold, moment);
  }

  /** `ruling` is the rule now in force, where the caller knows it. */
  catchUp(ruling?: Ruling): Promise<void> {
    return this.apply(catchUp(this.hold, this.moment, ruling));
  }

  async apply(changes: HoldChange[]): Promise<void> {
    const at = this.moment.now;
    this.hold = after(this.hold, changes, at);
    for (const change of changes) {
      this.#tx.emit({ ...change, hold: this.hold.id, at });
      if (change.type === "hold.expired") await this.#noteUnanswered();
      if (change.type === "hold.reminded") this.#tell("reminder");
      if (change.type === "hold.escalated") this.#tell("escalation");
    }
  }

  #tell(kind: "reminder" | "escalation"): void {
    const { hold } = this;
    const { team, now } = this.moment;
    const added = peopleNamed(team, hold.ruling.terms.escalate?.to ?? []);
    const isP0 = severityOfHold(hold) === "P0";
    for (const person of awaitedFor(hold, team, now)) {
      if (kind === "escalation" && !added.includes(person)) continue;
      notify(this.#desk, this.#tx, person, { kind, hold: hold.id }, isP0);
    }
  }

  /** One item for each agent, until someone resolves it, so that nothing ages out of sight. */
  async #noteUnanswered(): Promise<void> {
    const { hold } = this;
    const key = `unanswered:${hold.agent}`;
    const known = await this.#tx.get(findings, faultId(key));
    const standing = known?.answer?.action === "resolve" ? undefined : known;
    const count = (standing?.report.count ?? 0) + 1;
    const deciders = decidersOf(hold, this.moment.team, this.moment.now);
    const audience = [...(standing?.report.for ?? ["managers"]), ...deciders];
    await raiseIn(this.#desk, this.#tx, {
      key,
      title: `${count === 1 ? "1 call" : `${count} calls`} from ${hold.agent} expired unanswered`,
      detail: `The latest is ${hold.id}: ${titleOf(hold)}. Nothing ran.`,
      severity: "P2",
      for: [...new Set(audience)].sort(),
      count,
    });
  }
}
