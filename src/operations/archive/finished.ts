// When each kind of record is finished. One that has moved is still read, and a change brings it back
// to Redis, so a record that moves early costs a file read and never a wrong answer.
import type { Hold } from "../../holds/hold.ts";
import type { Records } from "../../ledger/ledger.ts";
import { grantOrigins, grants } from "../../ledger/views/grants.ts";
import { inRedis, type Table } from "../../ledger/views/table.ts";
import {
  executions,
  findings,
  handovers,
  holdArgs,
  holds,
  passes,
  passKeys,
  repeatablePasses,
  scopes,
  twins,
  uses,
} from "../../ledger/views/views.ts";
import { batches, batchIds, bursts } from "../holds/batches.ts";
import { copies } from "../holds/copies.ts";
import { rejections } from "../holds/rejections.ts";

/** Of the hold, pass, batch, finding or notice with this id. What belongs to it ends with it. */
export type ItemEnds = (id: string) => number | Promise<number>;

/** Infinity while it is in use. A record that is in an index always is. */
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

/** Their ids are unlike one another's. */
export const ITEMS: Movable[] = [
  movable(holds, endOfHold),
  movable(passes, ({ at, outcome }) => outcome?.at ?? at),
  movable(findings, ({ present, firstSeen, answer }) =>
    present ? Infinity : Math.max(firstSeen, answer?.by.at ?? 0),
  ),
  movable(batches, (batch, _id, endOfItem) => endOfAll(batch.holds, endOfItem)),
];

/** As Redis has them now. One that it lacks has moved already. */
export function itemEndsIn(records: Records): ItemEnds {
  return async function endOfItem(id): Promise<number> {
    // A notice is named after its ledger entry.
    if (id.startsWith("n_")) return Number.parseInt(id.slice(2), 10);
    for (const { table, endOf } of ITEMS) {
      const item = await records.get(inRedis(table), id);
      if (item !== undefined) return endOf(item, id, endOfItem);
    }
    return 0;
  };
}

const withItsKey: Ending<unknown> = (_record, id, endOfItem) =>
  endOfItem(id.split(" ")[0] ?? "");
const withItsValue: Ending<string> = (id, _key, endOfItem) => endOfItem(id);

export const MOVABLES: Movable[] = [
  ...ITEMS,
  movable(grants, ({ ended }) => ended?.at ?? Infinity),
  movable(grantOrigins, (made) => Math.max(...made.map(({ until }) => until))),
  ...[holdArgs, batchIds, copies].map((table: Table<unknown>) =>
    movable(table, withItsKey),
  ),
  ...[scopes, executions, twins, uses, passKeys].map((table) =>
    movable(table, withItsValue),
  ),
  movable(handovers, ({ id }, _digest, endOfItem) => endOfItem(id)),
  movable(repeatablePasses, (all) => Math.max(...all.map(({ at }) => at))),
  movable(bursts, (latest, _kind, endOfItem) =>
    endOfAll([latest].flat(), endOfItem),
  ),
  movable(rejections, (latest) => Math.max(0, ...latest.map(({ at }) => at))),
];
