import { pipeline } from "node:stream/promises";
import { stringify } from "csv-stringify";
import { AUDIT_COLUMNS, type AuditRow } from "../../../src/audit/audit-rows.ts";
import { previewOf } from "../../../src/calls/decisive.ts";
import { visibleLine } from "../../../src/text/visible.ts";
import { jsonLine, type Output, printRow } from "../../terminal/print.ts";
import { clockOf } from "./log.ts";
import { type Filters, rowsOf, withSource } from "./source.ts";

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

const csv = () =>
  stringify({
    header: true,
    columns: AUDIT_COLUMNS,
    // Quoted throughout, so that a spreadsheet that splits at semicolons finds no cell inside a cell.
    quoted: true,
    escape_formulas: true,
    cast: { string: (text) => visibleLine(text).trim(), object: jsonLine },
  });

export function showAudit(options: Filters & Output & { csv?: boolean }) {
  return withSource(async (source) => {
    const rows = rowsOf(source.audit(options));
    if (options.csv)
      return pipeline(rows, csv(), process.stdout, { end: false });
    for await (const row of rows) await printRow(options, row, linesOf);
  });
}
