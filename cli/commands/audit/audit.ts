import {
  type AuditRow,
  argumentsOf,
  detailOf,
  SEAL_BROKEN,
} from "../../../src/reports/audit-rows.ts";
import { auditCsv } from "../../../src/reports/csv.ts";
import {
  type Lines,
  type Output,
  prefixed,
  printStream,
  printWarning,
  write,
} from "../../terminal/print.ts";
import { withoutMillis } from "./rows.ts";
import { type Filters, withSource } from "./source.ts";

/** The events whose rule is printed. Every row of a call has one, but it would only be noise on the others. */
const EVENTS_WITH_RULE =
  /^(held|voted|denied|blocked|rule_changed|policy_changed)$/;

function joined(by: string, ...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(by);
}

/** The call, and who acted on it from where. */
function subjectOf(row: AuditRow): string {
  const { id, agent, tool, person, token } = row;
  const preview = argumentsOf(row);
  const call = joined(" ", id, agent, tool, preview && `(${preview})`);
  const proof = joined(
    " ",
    row.surface,
    row.chat_id,
    token && `token ${token}`,
  );
  if (!person) return joined(" ", call, proof);
  return joined(" ", call, `by ${person}`, proof && `(${proof})`);
}

function detailsOf(row: AuditRow): string {
  const showsRule = EVENTS_WITH_RULE.test(row.event);
  return joined(
    " · ",
    row.group && `as a member of ${row.group}`,
    row.reason && `reason: ${JSON.stringify(row.reason)}`,
    row.grant && `grant ${row.grant}`,
    detailOf(row),
    showsRule && row.rule && `rule: ${row.rule}`,
    showsRule && row.policy && `policy ${row.policy.slice(0, 12)}`,
  );
}

function linesOf(row: AuditRow): Lines {
  const start = `${withoutMillis(row.at)}  ${row.event.padEnd(15)}  `;
  const [first = "", second] = [subjectOf(row), detailsOf(row)].filter(Boolean);
  return [
    start + first,
    second && " ".repeat(start.length) + second,
    prefixed("    ", row.changes),
  ];
}

export function showAudit(options: Filters & Output & { csv?: boolean }) {
  return withSource(async (source) => {
    let sealWarning: string | undefined;
    async function* rows() {
      for await (const line of source.audit(options)) {
        if ("end" in line) {
          sealWarning = line.warning;
          return;
        }
        if (line.event === SEAL_BROKEN) process.exitCode = 1;
        yield line;
      }
    }
    if (options.csv)
      for await (const text of auditCsv(rows())) await write(text);
    else await printStream(options, rows(), linesOf);
    printWarning({}, sealWarning);
  });
}
