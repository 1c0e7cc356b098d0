import { type Entry, entryOf, type LedgerEvent } from "../../ledger/events.ts";
import { findings } from "../../ledger/views/views.ts";
import {
  type AuditRow,
  addCall,
  auditRowOf,
} from "../../reports/audit-rows.ts";
import {
  type CallVersion,
  couldChangeAfter,
  Past,
} from "../../reports/past.ts";
import { type AuditQuery, filterOf } from "../../reports/query.ts";
import { Standing } from "../../reports/standing.ts";
import { startFor } from "../../reports/stretches.ts";
import { DAY } from "../../time/duration.ts";
import type { Context } from "../context.ts";

/** A row that does not yet name its call. */
interface Draft {
  row: AuditRow;
  event: LedgerEvent;
  version?: CallVersion;
}

/** A grant's release is stored as its maker's vote and then an approval, but nobody voted on that call. */
function isGrantsVote(event: LedgerEvent, next?: LedgerEvent): boolean {
  return (
    event.type === "hold.voted" &&
    next?.type === "hold.approved" &&
    next.hold === event.hold &&
    next.under !== undefined
  );
}

/** Turns stretches of the ledger, given in order, into the audit rows that a query asks for. */
export class AuditReader {
  readonly #context: Pick<Context, "ledger" | "now">;
  readonly #person: string | undefined;
  readonly #isWanted: (row: AuditRow) => boolean;
  #past = new Past();
  /** `#past` has followed every hold that opened at this time or later. */
  #followedSince: number;

  constructor(context: Pick<Context, "ledger" | "now">, query: AuditQuery) {
    this.#context = context;
    this.#person = query.person;
    this.#isWanted = filterOf(query);
    this.#followedSince = query.since ?? 0;
  }

  async rowsOf(stretch: Entry[]): Promise<AuditRow[]> {
    const [first] = stretch;
    if (!first) return [];
    const { ledger, now } = this.#context;
    const drafts = this.#draftsOf(stretch);
    const standing = new Standing(stretch, ledger, now());
    const calls = await standing.of(drafts.map(({ row }) => row.id));
    const titles: Promise<void>[] = [];
    let neededSince = Infinity;
    for (const { row, event, version } of drafts) {
      if (!row.id) continue;
      const call = calls.get(row.id);
      if (!call) {
        titles.push(this.#addLatestTitle(row, row.id));
        continue;
      }
      const { stored, args } = call;
      addCall(row, stored, args, version);
      const isUnsure =
        !version && "state" in stored && couldChangeAfter(stored, event);
      if (isUnsure && this.#isWanted(row))
        neededSince = Math.min(neededSince, stored.openedAt);
    }
    await Promise.all(titles);
    if (neededSince < this.#followedSince) {
      await this.#followAgain(neededSince, first.id);
      return this.rowsOf(stretch);
    }
    return drafts.map(({ row }) => row).filter(this.#isWanted);
  }

  #draftsOf(stretch: Entry[]): Draft[] {
    const past = this.#past;
    const person = this.#person;
    const drafts: Draft[] = [];
    past.forgetDenialsExpiredBy(stretch[0]?.event.at ?? 0);
    for (const [index, { event }] of stretch.entries()) {
      past.follow(event);
      if (isGrantsVote(event, stretch[index + 1]?.event)) continue;
      const row = auditRowOf(event);
      if (!row) continue;
      if (person && !row.person?.split(", ").includes(person)) continue;
      if (event.type === "finding.answered") row.detail ??= event.title;
      if (row.id) row.detail ??= past.titleOf(row.id);
      const version = row.id ? past.versionOf(row.id) : undefined;
      drafts.push({ row, event, version });
    }
    return drafts;
  }

  async #addLatestTitle(row: AuditRow, id: string): Promise<void> {
    row.detail ??= (await this.#context.ledger.get(findings, id))?.report.title;
  }

  /** For a hold that opened before the period. Going back to the start of its day keeps this rare. */
  async #followAgain(since: number, beforeEntry: string): Promise<void> {
    this.#followedSince = since - (since % DAY);
    this.#past = new Past();
    const from = startFor(this.#followedSince);
    const range = { from, to: `(${beforeEntry}` };
    for await (const page of this.#context.ledger.pages(range)) {
      for (const raw of page) this.#past.follow(entryOf(raw).event);
    }
  }
}
