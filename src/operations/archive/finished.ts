// When each kind of record is finished. One that has moved is still read, and a change brings it back
// to Redis, so a record that moves early costs a file read and never a wrong answer.
import { isBatchId } from "../../holds/batch.ts";
import type { Hold } from "../../holds/hold.ts";
import { grants } from "../../ledger/grant-views.ts";
import type { Records } from "../../ledger/ledger.ts";
import { inRedis, type Table } from "../../ledger/table.ts";
import {
  executions,
  findings,
  holdArgs,
  holds,
  passes,
  passKeys,
  scopes,
  uses,
} from "../../ledger/views.ts";
import { batches, batchIds, bursts } from "../holds/batches.ts";
import { copies } from "../holds/copies.ts";
import { denials } from "../holds/denials.ts";

/** Infinity while it is in use. A record that is in an index always is. */
type Ending<T> = (
  record: T,
  id: string,
  records: Records,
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

/** Undefined if Redis has no such record. */
async function endIn<T>(
  { table, endOf }: Movable<T>,
  id: string,
  records: Records,
) {
  const record = await records.get(inRedis(table), id);
  return record === undefined ? undefined : endOf(record, id, records);
}

const HOLDS = movable(holds, endOfHold);
const PASSES = movable(passes, ({ at, outcome }) => outcome?.at ?? at);
const FINDINGS = movable(findings, ({ present, firstSeen, answer }) =>
  present ? Infinity : Math.max(firstSeen, answer?.by.at ?? 0),
);
const BATCHES = movable(batches, ({ holds }, _id, records) =>
  endOfAll(holds, records),
);

/** Of the hold, pass, batch, finding or notice with this id. What belongs to it ends with it. */
async function endOfItem(id: string, records: Records): Promise<number> {
  // A notice is named after its ledger entry.
  if (id.startsWith("n_")) return Number.parseInt(id.slice(2), 10);
  if (id.startsWith("f_")) return (await endIn(FINDINGS, id, records)) ?? 0;
  if (isBatchId(id)) return (await endIn(BATCHES, id, records)) ?? 0;
  return (
    (await endIn(HOLDS, id, records)) ?? (await endIn(PASSES, id, records)) ?? 0
  );
}

async function endOfAll(ids: string[], records: Records): Promise<number> {
  const ends = await Promise.all(ids.map((id) => endOfItem(id, records)));
  return Math.max(0, ...ends);
}

const withItsKey: Ending<unknown> = (_record, id, records) =>
  endOfItem(id.split(" ")[0] ?? "", records);
const withItsValue: Ending<string> = (id, _key, records) =>
  endOfItem(id, records);

export const MOVABLES: Movable[] = [
  HOLDS,
  PASSES,
  FINDINGS,
  BATCHES,
  movable(grants, ({ ended }) => ended?.at ?? Infinity),
  ...[holdArgs, batchIds, copies].map((table: Table<unknown>) =>
    movable(table, withItsKey),
  ),
  ...[scopes, executions, uses, passKeys].map((table) =>
    movable(table, withItsValue),
  ),
  movable(bursts, (latest, _kind, records) =>
    endOfAll([latest].flat(), records),
  ),
  movable(denials, (latest) => Math.max(...latest.map(({ at }) => at))),
];
