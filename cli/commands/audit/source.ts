// Where the record is read: over HTTP for the holder of DESK_TOKEN, or else straight from Redis,
// which works with the service stopped.

import { setFlagsFromString } from "node:v8";
import { readFields } from "../../../src/input/fields.ts";
import { KeyStore } from "../../../src/ledger/seal/key-store.ts";
import {
  auditBatches,
  logBatches,
  logWithChanges,
  type Reading,
} from "../../../src/operations/oversight/look-back.ts";
import { Refusal } from "../../../src/refusal.ts";
import type { AuditRow } from "../../../src/reports/audit-rows.ts";
import type { Batches } from "../../../src/reports/batches.ts";
import type { CallRow } from "../../../src/reports/call-rows.ts";
import type { ChangeRow } from "../../../src/reports/change-rows.ts";
import { auditQuery, logQuery } from "../../../src/reports/query.ts";
import { readBound } from "../../../src/time/dates.ts";
import { requestStream } from "../../service/client.ts";
import { withLedger } from "../../service/open-ledger.ts";
import { readSettings } from "../../settings.ts";

/** More than the service reads at once: it must stay small even if every entry is a call of 1 MiB. */
const PAGE = 500;

/** The command line's filters. */
export interface Filters {
  since?: string;
  until?: string;
  tool?: string;
  agent?: string;
  person?: string;
  after?: string;
}

export interface Source {
  log(filters: Filters): Batches<CallRow>;
  logWithChanges(filters: Filters): Batches<CallRow | ChangeRow>;
  audit(filters: Filters): Batches<AuditRow>;
}

function queryOf({ since, until, tool, agent, person, after }: Filters) {
  const now = Date.now();
  const query = {
    since: since && readBound(since, "since", now),
    until: until && readBound(until, "until", now),
    ...{ tool, agent, person, after },
  };
  return Object.fromEntries(Object.entries(query).filter(([, value]) => value));
}

async function* overHttp(path: string, filters: Filters, more = {}) {
  const query = new URLSearchParams({ ...queryOf(filters), ...more });
  const texts = await requestStream(`${path}?${query}`);
  try {
    let rest = "";
    for await (const text of texts.setEncoding("utf8")) {
      const lines = (rest + text).split("\n");
      rest = lines.pop() ?? "";
      const rows = lines.map((line) => JSON.parse(line));
      const end = rows.at(-1)?.end === undefined ? undefined : rows.pop();
      yield rows;
      if (!end) continue;
      yield end;
      return;
    }
  } catch {
    // However it broke off, the end is missing.
  }
  throw new Refusal(
    "unavailable",
    "The answer broke off, so this is not the whole record. Try again.",
  );
}

const remote: Source = {
  log: (filters) => overHttp("/v1/log", filters),
  logWithChanges: (filters) =>
    overHttp("/v1/log", filters, { changes: "true" }),
  audit: (filters) => overHttp("/v1/audit", filters),
};

export const logQueryOf = (filters: Filters) =>
  readFields(logQuery, queryOf(filters), "The filter");

const direct = (context: Reading): Source => ({
  log: (filters) => logBatches(context, logQueryOf(filters)),
  logWithChanges: (filters) => logWithChanges(context, logQueryOf(filters)),
  audit: (filters) =>
    auditBatches(
      context,
      readFields(auditQuery, queryOf(filters), "The filter"),
    ),
});

export function withSource(
  work: (source: Source) => Promise<void>,
): Promise<void> {
  const { token, dataDir, sealKey } = readSettings();
  if (token) return work(remote);
  // V8 sees a page outlive one collection, and would make all later rows in the old generation.
  setFlagsFromString("--no-allocation-site-pretenuring");
  return withLedger((ledger, address) => {
    const keyStore = new KeyStore(dataDir, sealKey, address);
    return work(direct({ ledger, keyStore, now: Date.now, page: PAGE }));
  });
}
