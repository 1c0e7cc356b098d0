import { previewOf } from "../../../src/calls/preview.ts";
import { type AuditRow, SEAL_BROKEN } from "../../../src/reports/audit-rows.ts";
import type { Batches } from "../../../src/reports/batches.ts";
import { auditCsv } from "../../../src/reports/csv.ts";
import {
  type Output,
  printRows,
  printWarning,
  write,
} from "../../terminal/print.ts";
import { clockOf, indented } from "./log.ts";
import { type Filters, withSource } from "./source.ts";

const RULED = /^(held|voted|denied|blocked|rule_changed|policy_changed)$/;

function joined(by: string, ...parts: (string | false | undefined)[]): string {
  let text = "";
  for (const part of parts) if (part) text = text ? text + by + part : part;
  return text;
}

/** A call's rows share its arguments, and the words for it are put together once. */
type Calls = Map<AuditRow["args"], { agent?: string; words: string }>;

function callOf({ id, agent, tool, args }: AuditRow, calls: Calls): string {
  const known = calls.get(args);
  if (known && known.agent === agent) return known.words;
  const preview = args && previewOf(args, []);
  const words = joined(" ", id, agent, tool, preview && `(${preview})`);
  if (args) calls.set(args, { agent, words });
  return words;
}

function linesOf(row: AuditRow, calls: Calls): string[] {
  const { person, surface, chat_id, token, rule, policy } = row;
  const proof = joined(" ", surface, chat_id, token && `token ${token}`);
  const head = joined(
    " ",
    callOf(row, calls),
    person && `by ${person}`,
    person && proof ? `(${proof})` : proof,
  );
  const isRuled = RULED.test(row.event);
  const more = joined(
    " · ",
    row.group && `as a member of ${row.group}`,
    row.reason && `reason: ${JSON.stringify(row.reason)}`,
    row.grant && `grant ${row.grant}`,
    row.detail,
    isRuled && rule && `rule: ${rule}`,
    isRuled && policy && `policy ${policy.slice(0, 12)}`,
  );
  const start = `${clockOf(row.at)}  ${row.event.padEnd(15)}  `;
  const lines =
    head && more
      ? [start + head, " ".repeat(start.length) + more]
      : [start + head + more];
  return row.changes ? lines.concat(row.changes.map(indented)) : lines;
}

/** The rows. What is wrong with the seal also goes to stderr, and a broken one sets the exit code. */
async function* heedingSeal(batches: Batches<AuditRow>) {
  for await (const batch of batches) {
    if ("end" in batch) {
      printWarning({}, batch.warning);
      return;
    }
    if (batch.at(-1)?.event === SEAL_BROKEN) process.exitCode = 1;
    yield batch;
  }
}

export function showAudit(options: Filters & Output & { csv?: boolean }) {
  return withSource(async (source) => {
    const batches = heedingSeal(source.audit(options));
    if (options.csv) {
      for await (const text of auditCsv(batches)) await write(text);
      return;
    }
    for await (const rows of batches) {
      const calls: Calls = new Map();
      await printRows(options, rows, (row) => linesOf(row, calls));
    }
  });
}
