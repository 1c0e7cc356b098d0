// Where reports are read from: over HTTP if DESK_TOKEN is set, or else straight from Redis,
// which works while the service is stopped.
import { readFields } from "../../../src/input/fields.ts";
import { KeyStore } from "../../../src/ledger/seal/key-store.ts";
import { readAudit } from "../../../src/operations/oversight/audit.ts";
import { readLog } from "../../../src/operations/oversight/log.ts";
import { Refusal } from "../../../src/refusal.ts";
import type { AuditRow } from "../../../src/reports/audit-rows.ts";
import type { CallRow, ChangeRow } from "../../../src/reports/call-rows.ts";
import {
  type AuditQuery,
  auditQuery,
  type LogQuery,
  logQuery,
} from "../../../src/reports/query.ts";
import type { Report } from "../../../src/reports/stream.ts";
import { streamLines } from "../../../src/text/stream-lines.ts";
import { readBound } from "../../../src/time/dates.ts";
import { openAsCaller } from "../../service/client.ts";
import { withLedger } from "../../service/open-ledger.ts";
import { readSettings } from "../../settings.ts";

/** The fields of a query, as they are typed on the command line. */
export type Filters = Partial<Record<keyof (LogQuery & AuditQuery), string>>;

export interface Source {
  log(filters: Filters): Report<CallRow | ChangeRow>;
  audit(filters: Filters): Report<AuditRow>;
}

function paramsOf(filters: Filters): Record<string, string> {
  const { since, until, tool, agent, person, q, after, changes } = filters;
  const now = Date.now();
  const params = {
    since: since && readBound(since, "since", now),
    until: until && readBound(until, "until", now),
    ...{ tool, agent, person, q, after, changes },
  };
  const given = Object.entries(params).filter(([, value]) => value);
  return Object.fromEntries(given) as Record<string, string>;
}

export const logQueryOf = (filters: Filters) =>
  readFields(logQuery, paramsOf(filters), "The filter");

const auditQueryOf = (filters: Filters) =>
  readFields(auditQuery, paramsOf(filters), "The filter");

async function* readOverHttp(path: string, filters: Filters) {
  const query = new URLSearchParams(paramsOf(filters));
  const response = await openAsCaller({
    path: `${path}?${query}`,
    timeoutMs: Infinity,
  });
  try {
    for await (const text of streamLines(response)) {
      const line = JSON.parse(text);
      yield line;
      if ("end" in line) return;
    }
  } catch {
    // A broken connection is reported below, like any other answer with no end marker.
  }
  throw new Refusal(
    "unavailable",
    "The answer broke off, so this is not the whole record. Try again.",
  );
}

export function withSource(
  work: (source: Source) => Promise<void>,
): Promise<void> {
  const { token, dataDir, sealKey } = readSettings();
  if (token) {
    return work({
      log: (filters) => readOverHttp("/v1/log", filters),
      audit: (filters) => readOverHttp("/v1/audit", filters),
    });
  }
  return withLedger((ledger, address) => {
    const keyStore = new KeyStore(dataDir, sealKey, address);
    const context = { ledger, keyStore, now: Date.now };
    return work({
      log: (filters) => readLog(context, logQueryOf(filters)),
      audit: (filters) => readAudit(context, auditQueryOf(filters)),
    });
  });
}
