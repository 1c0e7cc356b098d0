// Says when each kind of record is finished, and may move to the archive. A mistake here cannot give a
// wrong answer: an archived record is still read, and comes back to Redis if it changes.
import type { Hold } from "../../holds/hold.ts";
import type { Records } from "../../ledger/ledger.ts";
import { grantOrigins, grants } from "../../ledger/views/grants.ts";
import { inRedis, type Table } from "../../ledger/views/table.ts";
import {
  allowedCallKeys,
  allowedCalls,
  executions,
  findings,
  handovers,
  holdArgs,
  holds,
  repeatableCalls,
  scopes,
  twins,
  uses,
} from "../../ledger/views/views.ts";
import { batches, batchIds, bursts } from "../holds/batches.ts";
import { copies } from "../holds/copies.ts";
import { rejections } from "../holds/rejections.ts";

/** When the hold, allowed call, batch, finding or notice with this id ended. Its related records end with it. */
export type ItemEnds = (id: string) => number | Promise<number>;

/** When a record ended, or Infinity while it is in use. A record that is in an index must count as in use. */
type Ending<T> = (
  record: T,
  id: string,
  endOfItem: ItemEnds,
) => number | Promise<number>;

export interface Movable<T = unknown> {
  table: Table<T>;
  endOf: Ending<T>;
}

const movable = <T>(table: Table<T>, endOf: Ending<T>) =>
  ({ table, endOf }) as Movable;

function endOfHold({ state }: Hold): number {
  switch (state.status) {
    case "pending":
    case "approved":
      return Infinity;
    case "lapsed":
      return state.approval.validUntil;
    case "used":
      return state.use.at;
    case "allowed":
      return state.outcome?.at ?? state.use.at;
    case "succeeded":
    case "failed":
      return state.outcome.at;
    case "denied":
      return state.denial.at;
    case "expired":
    case "cancelled":
    case "blocked":
      return state.at;
  }
}

async function endOfAll(ids: string[], endOfItem: ItemEnds): Promise<number> {
  return Math.max(0, ...(await Promise.all(ids.map(endOfItem))));
}

/** The records that others depend on. No id occurs in more than one of these tables. */
export const ITEMS: Movable[] = [
  movable(holds, endOfHold),
  movable(allowedCalls, ({ at, outcome }) => outcome?.at ?? at),
  movable(findings, ({ present, firstSeen, answer }) =>
    present ? Infinity : Math.max(firstSeen, answer?.by.at ?? 0),
  ),
  movable(batches, (batch, _id, endOfItem) => endOfAll(batch.holds, endOfItem)),
];

/** Looks items up in Redis. One that is not there has been archived, and so counts as long finished. */
export function itemEndsIn(records: Records): ItemEnds {
  return async function endOfItem(id): Promise<number> {
    // A notice's id contains the id of its ledger entry, which begins with its time.
    if (id.startsWith("n_")) return Number.parseInt(id.slice(2), 10);
    for (const { table, endOf } of ITEMS) {
      const item = await records.get(inRedis(table), id);
      if (item !== undefined) return endOf(item, id, endOfItem);
    }
    return 0;
  };
}

// Most related records name their item either at the start of their id, or as their value.
const endOfItemInId: Ending<unknown> = (_record, id, endOfItem) =>
  endOfItem(id.split(" ")[0] ?? "");
const endOfItemInValue: Ending<string> = (id, _key, endOfItem) => endOfItem(id);

export const MOVABLES: Movable[] = [
  ...ITEMS,
  movable(grants, ({ ended }) => ended?.at ?? Infinity),
  movable(grantOrigins, (made) => Math.max(...made.map(({ until }) => until))),
  ...[holdArgs, batchIds, copies].map((table: Table<unknown>) =>
    movable(table, endOfItemInId),
  ),
  ...[scopes, executions, twins, uses, allowedCallKeys].map((table) =>
    movable(table, endOfItemInValue),
  ),
  movable(handovers, ({ id }, _digest, endOfItem) => endOfItem(id)),
  movable(repeatableCalls, (all) => Math.max(...all.map(({ at }) => at))),
  movable(bursts, (latest, _kind, endOfItem) =>
    endOfAll([latest].flat(), endOfItem),
  ),
  movable(rejections, (latest) => Math.max(0, ...latest.map(({ at }) => at))),
];
