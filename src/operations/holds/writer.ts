import { severityOfHold } from "../../desk/ranking.ts";
import { titleOf } from "../../holds/answer.ts";
import { awaitedFor, decidersOf } from "../../holds/deciders.ts";
import {
  eventsOf,
  evolveHold,
  type HoldChange,
  type HoldEvent,
  isOpening,
} from "../../holds/events.ts";
import type { Hold, StoredVerdict } from "../../holds/hold.ts";
import { isOpen } from "../../holds/hold.ts";
import { catchUp, type Moment } from "../../holds/refresh.ts";
import { isApprovedAsSent } from "../../holds/rejection.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { faults, holds, tokens } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Act } from "../../team/actor.ts";
import { isManager, peopleNamed } from "../../team/team.ts";
import { readGrants, readPauses } from "../access/in-force.ts";
import { type Counted, countMembers } from "../access/members.ts";
import type { Context } from "../context.ts";
import { faultId, raiseFaultIn } from "../findings/faults.ts";
import { notify } from "../notices.ts";
import { endGrantsMadeFrom } from "./end-grants.ts";
import { liftDenials, noteDenial, unlikeDenied } from "./rejections.ts";

export function noSuchHold(): Refusal {
  return new Refusal("not_found", "There is no such call. Check its id.");
}

const YESES = ["hold.voted", "hold.approved", "hold.used"];

/** The kind of the grant that released the hold, if it could still do so. */
async function kindGranted(context: Context, tx: Transaction, hold: Hold) {
  const under = hold.state.status === "approved" && hold.state.approval.under;
  if (!under) return undefined;
  const [[giver], [unlike]] = await Promise.all([
    readGrants(context, tx, [under]),
    unlikeDenied(context, tx, [hold]),
  ]);
  return giver && !giver.lapse && unlike ? giver.grant.offer.kind : undefined;
}

/** A hold inside a transaction: each change is emitted, and shows in `hold` at once. */
export class HoldWriter {
  hold: Hold;
  moment: Moment;
  #counted?: Counted;
  readonly #context: Context;
  readonly #tx: Transaction;

  private constructor(
    context: Context,
    tx: Transaction,
    hold: Hold,
    moment: Moment,
  ) {
    this.#context = context;
    this.#tx = tx;
    this.hold = hold;
    this.moment = moment;
  }

  static async load(context: Context, tx: Transaction, id: string) {
    const [hold, pauses] = await Promise.all([
      tx.get(holds, id),
      readPauses(tx),
    ]);
    if (!hold) throw noSuchHold();
    const votedWith = await Promise.all(
      hold.votes.map(({ token }) =>
        token ? tx.get(tokens, token) : undefined,
      ),
    );
    const revokedTokens = new Set(
      votedWith.flatMap((token) => (token?.revokedAt ? [token.hash] : [])),
    );
    const granted = await kindGranted(context, tx, hold);
    // The clock and the team are read last, so that a slow Redis cannot make them stale.
    const { team } = context.config;
    const moment = { now: context.now(), team, pauses, revokedTokens, granted };
    return new HoldWriter(context, tx, hold, moment);
  }

  /** The chat group through which the press given to `catchUp` has its say. */
  get through() {
    return this.#counted?.through;
  }

  /** Puts into the moment's team the members of chat groups who bear on the hold. `press` is about to decide. */
  async lookUpMembers(ruling: () => StoredVerdict | undefined, press?: Act) {
    if (this.moment.team.chatGroups.size === 0) return;
    const { hold } = this;
    const call = isOpen(hold)
      ? { ...hold, ruling: ruling() ?? hold.ruling }
      : { ...hold, votes: [] };
    this.#counted = await countMembers(this.#context, call, press);
    const { team } = this.#counted;
    this.moment = { ...this.moment, team, now: this.#context.now() };
  }

  /** `ruling` is the rule now in force, where the caller knows it. */
  async catchUp(ruling?: StoredVerdict, press?: Act): Promise<void> {
    await this.lookUpMembers(() => ruling, press);
    await this.apply(catchUp(this.hold, this.moment, ruling));
  }

  async apply(changes: HoldChange[]): Promise<void> {
    for (const event of eventsOf(this.hold, changes, this.moment.now))
      await this.record(event);
  }

  /** Emits one of the hold's events, with all that follows from it outside the hold. */
  async record(event: HoldEvent): Promise<void> {
    const doubt = this.#counted?.doubt;
    if (doubt && YESES.includes(event.type)) throw doubt;
    const before = this.hold;
    const tx = this.#tx;
    if (!isOpening(event)) this.hold = evolveHold(before, event, event.at);
    tx.emit(event);
    switch (event.type) {
      case "hold.denied":
        return this.#noteNo(before, event.vote);
      case "hold.reopened":
        if (event.cause === "undo" && event.by)
          await this.#noteNo(before, event.by);
        return;
      case "hold.edited":
        return noteDenial(tx, before, event.at);
      case "hold.withdrawn":
        if (before.state.status === "approved")
          await this.#noteNo(before, event.by);
        return;
      case "hold.used":
        // Until now a pause or a recount could have taken the approval back.
        if (isApprovedAsSent(before)) await liftDenials(tx, before);
        return;
      case "hold.expired":
        return this.#noteUnanswered();
      case "hold.reminded":
        return this.#tell("reminder");
      case "hold.escalated":
        return this.#tell("escalation");
    }
  }

  async #noteNo(before: Hold, by: Act): Promise<void> {
    await Promise.all([
      noteDenial(this.#tx, before, by.at),
      endGrantsMadeFrom(this.#tx, before, by),
    ]);
  }

  #tell(kind: "reminder" | "escalation"): void {
    const { hold } = this;
    const { team, now } = this.moment;
    const added = peopleNamed(team, hold.ruling.terms.escalate?.to ?? []);
    const isP0 = severityOfHold(hold) === "P0";
    for (const person of awaitedFor(hold, team, now)) {
      if (kind === "escalation" && !added.includes(person)) continue;
      notify(this.#context, this.#tx, person, { kind, hold: hold.id }, isP0);
    }
  }

  /** One item for each agent and audience, until someone resolves it, so that nothing ages out of sight. */
  async #noteUnanswered(): Promise<void> {
    const { hold } = this;
    const { team } = this.#context.config;
    // It quotes the latest call, so calls that different people may see are counted apart.
    const others = decidersOf(hold, team, this.moment.now)
      .filter((person) => !isManager(team, person))
      .sort();
    const key = ["unanswered", hold.agent, ...others].join(":");
    const known = await this.#tx.get(faults, faultId(key));
    const open = known?.answer?.action === "resolve" ? undefined : known;
    const count = (open?.report.count ?? 0) + 1;
    await raiseFaultIn(this.#context, this.#tx, {
      key,
      title: `${count === 1 ? "1 call" : `${count} calls`} from ${hold.agent} expired unanswered`,
      detail: `The latest is ${hold.id}: ${titleOf(hold)}. Nothing ran.`,
      severity: "P2",
      for: ["managers", ...others],
      count,
    });
  }
}
