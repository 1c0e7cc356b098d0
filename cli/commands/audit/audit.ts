import { pipeline } from "node:stream/promises";
import type { AuditRow } from "../../../src/audit/audit-rows.ts";
import { auditCsv } from "../../../src/audit/csv.ts";
import { rowsOf } from "../../../src/audit/query.ts";
import { previewOf } from "../../../src/calls/decisive.ts";
import { type Output, printRow } from "../../terminal/print.ts";
import { clockOf } from "./log.ts";
import { type Filters, withSource } from "./source.ts";

const joined = (parts: (string | false | undefined)[], by: string) =>
  parts.filter(Boolean).join(by);

function linesOf(row: AuditRow): string[] {
  const { person, surface, chat_id, token, tool, args, rule, policy } = row;
  const proof = joined([surface, chat_id, token && `token ${token}`], " ");
  const preview = args && previewOf(args, []);
  const isRuled =
    /^(held|voted|denied|blocked|rule_changed|policy_changed)$/.test(row.event);
  const head = [
    joined([row.id, row.agent, tool, preview && `(${preview})`], " "),
    person ? joined([`by ${person}`, proof && `(${proof})`], " ") : proof,
  ];
  const more = [
    row.group && `as a member of ${row.group}`,
    row.reason && `reason: ${JSON.stringify(row.reason)}`,
    row.grant && `grant ${row.grant}`,
    row.detail,
    isRuled && rule && `rule: ${rule}`,
    isRuled && policy && `policy ${policy.slice(0, 12)}`,
  ];
  const [first = "", ...rest] = [joined(head, " "), joined(more, " · ")].filter(
    Boolean,
  );
  const start = `${clockOf(row.at)}  ${row.event.padEnd(15)}  `;
  return [
    start + first,
    ...rest.map((line) => " ".repeat(start.length) + line),
  ];
}

export function showAudit(options: Filters & Output & { csv?: boolean }) {
  return withSource(async (source) => {
    const rows = rowsOf(source.audit(options));
    if (options.csv)
      return pipeline(rows, auditCsv(), process.stdout, { end: false });
    for await (const row of rows) await printRow(options, row, linesOf);
  });
}
