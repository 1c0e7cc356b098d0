// Every change to an existing hold goes through a HoldWriter, so that its side effects are stored
// in the same transaction: the list of rejections, the end of a grant, a reminder, a desk item.

import { randomUUID } from "node:crypto";
import type { HoldNotice } from "../../desk/notice.ts";
import { addresseesOf } from "../../holds/addressees.ts";
import { titleOf } from "../../holds/answer.ts";
import { decidersOf, escalatedTo } from "../../holds/deciders.ts";
import type { HoldChange, HoldEvent } from "../../holds/events.ts";
import { eventsOf, evolveHold, isOpening } from "../../holds/events.ts";
import {
  type Hold,
  isOpen,
  isSetback,
  type StoredVerdict,
} from "../../holds/hold.ts";
import { changesDue, type Snapshot } from "../../holds/refresh.ts";
import {
  isApprovedAsSent,
  isApprovedAtTerminal,
  whoDeniedOrUndid,
} from "../../holds/rejection.ts";
import { severityOfHold } from "../../holds/urgency.ts";
import { decidedBy } from "../../holds/votes.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { faults, holds } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Act } from "../../team/actor.ts";
import { type Absence, withAbsences } from "../../team/away.ts";
import { isLeftAlone } from "../../team/quiet.ts";
import { isManager } from "../../team/team.ts";
import {
  readAbsences,
  readGrants,
  readPauses,
  readRevokedTokens,
} from "../access/in-force.ts";
import { type CheckedMembers, checkMembers } from "../access/members.ts";
import type { Context } from "../context.ts";
import { faultId, raiseFaultIn } from "../findings/faults.ts";
import { notify } from "../notices.ts";
import {
  endGrantsMadeFrom,
  liftRejections,
  listRejection,
  withoutSimilarToRejected,
} from "./rejections.ts";

export function noSuchHold(): Refusal {
  return new Refusal("not_found", "There is no such call. Check its id.");
}

/** The events that must not be stored while a voter's membership of a chat group is in doubt. */
const STEPS_TO_A_YES = ["hold.voted", "hold.approved", "hold.used"];

/** A hold inside a transaction. Each change is emitted as an event, and shows in `hold` at once. */
export class HoldWriter {
  hold: Hold;
  snapshot: Snapshot;
  /** What the chat platforms said about the voters. Absent if the team has no chat groups. */
  members?: CheckedMembers;
  readonly context: Context;
  readonly tx: Transaction;
  #absences: Absence[] = [];

  private constructor(
    context: Context,
    tx: Transaction,
    hold: Hold,
    snapshot: Snapshot,
  ) {
    this.context = context;
    this.tx = tx;
    this.hold = hold;
    this.snapshot = snapshot;
  }

  static async load(context: Context, tx: Transaction, id: string) {
    const [hold, pauses, absences] = await Promise.all([
      tx.get(holds, id),
      readPauses(tx),
      readAbsences(tx),
    ]);
    if (!hold) throw noSuchHold();
    const revokedTokens = await readRevokedTokens(tx, hold.votes);
    const granted = await readGrantedOffer(context, tx, hold);
    // The clock and the team are read last, so that a slow Redis cannot make them stale.
    const now = context.now();
    const team = withAbsences(context.config.team, absences, now);
    const snapshot = { now, team, pauses, revokedTokens, granted };
    const writer = new HoldWriter(context, tx, hold, snapshot);
    writer.#absences = absences;
    return writer;
  }

  /**
   * Asks the chat platforms whether the hold's voters, and the `voter` who is about to join them,
   * are in its chat groups, and adds those who are to the snapshot's team. `ruling` is the rule
   * that now applies, if it is known.
   */
  async lookUpMembers(ruling?: StoredVerdict, voter?: Act): Promise<void> {
    if (this.snapshot.team.chatGroups.size === 0) return;
    const { hold } = this;
    const call = isOpen(hold)
      ? { ...hold, ruling: ruling ?? hold.ruling }
      : { ...hold, votes: [] };
    this.members = await checkMembers(this.context, call, voter);
    const now = this.context.now();
    const team = withAbsences(this.members.team, this.#absences, now);
    this.snapshot = { ...this.snapshot, team, now };
  }

  /** Applies the changes that are due. The parameters are those of `lookUpMembers`. */
  async refresh(ruling?: StoredVerdict, voter?: Act): Promise<void> {
    await this.lookUpMembers(ruling, voter);
    await this.apply(changesDue(this.hold, this.snapshot, ruling));
  }

  async apply(changes: HoldChange[]): Promise<void> {
    for (const event of eventsOf(this.hold, changes, this.snapshot.now))
      await this.emit(event);
  }

  /** Emits one of the hold's events, together with its side effects. */
  async emit(event: HoldEvent): Promise<void> {
    const doubt = this.members?.doubt;
    if (doubt && STEPS_TO_A_YES.includes(event.type)) throw doubt;
    const { hold: before, tx } = this;
    if (!isOpening(event)) this.hold = evolveHold(before, event, event.at);
    tx.emit(event);

    const rejectedBy = whoDeniedOrUndid(event, before);
    if (rejectedBy) {
      await Promise.all([
        listRejection(tx, before, rejectedBy),
        endGrantsMadeFrom(tx, before, rejectedBy),
      ]);
    }
    switch (event.type) {
      case "hold.edited":
        return listRejection(tx, before, { ...event.edited.by, at: event.at });
      case "hold.used":
        // Rejections are lifted only now, because a pause or a recount can take an unused approval back.
        if (isApprovedAsSent(before) || isApprovedAtTerminal(before))
          await liftRejections(tx, before);
        return;
      case "hold.expired":
        return this.#reportUnanswered();
      case "hold.reported":
      case "hold.lapsed":
        if (isSetback(this.hold)) this.#notify("setback", decidedBy(this.hold));
        return;
      case "hold.reminded":
        return this.#remind("reminder");
      case "hold.escalated":
        return this.#remind("escalation");
    }
  }

  /** A reminder goes to everyone who has yet to vote, and an escalation only to the people that it adds. */
  #remind(kind: "reminder" | "escalation"): void {
    const { hold } = this;
    const { team, now } = this.snapshot;
    const among = kind === "escalation" ? escalatedTo(hold, team) : undefined;
    const people = addresseesOf(hold, team, now, among)
      .filter((person) => !isLeftAlone(person))
      .map(({ name }) => name);
    this.#notify(kind, people);
  }

  #notify(kind: HoldNotice["kind"], people: string[]): void {
    const { hold } = this;
    const isP0 = severityOfHold(hold) === "P0";
    for (const person of people)
      notify(this.context, this.tx, person, { kind, hold: hold.id }, isP0);
  }

  /** Counts an agent's expired holds in one desk item until someone resolves it, so that none expires unnoticed. */
  async #reportUnanswered(): Promise<void> {
    const { hold, context, tx } = this;
    const { team } = context.config;
    // The item quotes the latest call, so calls that different people may see get different items.
    const others = decidersOf(hold, team, this.snapshot.now)
      .filter((person) => !isManager(team, person))
      .sort();
    const key = ["unanswered", hold.agent, ...others].join(":");
    const known = await tx.get(faults, faultId(key));
    const unresolved = known?.answer?.action === "resolve" ? undefined : known;
    const count = (unresolved?.report.count ?? 0) + 1;
    await raiseFaultIn(context, tx, {
      key,
      title: `${count === 1 ? "1 call" : `${count} calls`} from ${hold.agent} expired unanswered`,
      detail: `The latest is ${hold.id}: ${titleOf(hold)}. Nothing ran.`,
      severity: "P2",
      for: ["managers", ...others],
      count,
    });
  }
}

/** If a grant approved the hold and could still do so, what the grant covers. */
async function readGrantedOffer(context: Context, tx: Transaction, hold: Hold) {
  const id = hold.state.status === "approved" && hold.state.approval.under;
  if (!id) return undefined;
  const [[checked], [notRejected]] = await Promise.all([
    readGrants(context, tx, [id]),
    withoutSimilarToRejected(context, tx, [hold]),
  ]);
  if (!checked || checked.lapse || !notRejected) return undefined;
  return checked.grant.offer;
}

/** An id with 60 random bits, for a call (`c`) or a grant (`g`). It is not a secret, and gives no access. */
export function newId(prefix: "c" | "g"): string {
  return `${prefix}_${randomUUID().slice(-16).replace("-", "")}`;
}
