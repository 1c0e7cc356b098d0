import { type Options, stringify } from "csv-stringify/sync";
import { jsonLine } from "../text/json-line.ts";
import { visibleLine } from "../text/visible.ts";
import { AUDIT_COLUMNS, type AuditRow } from "./audit-rows.ts";

const OPTIONS: Options = {
  // Quoted throughout, so that a spreadsheet that splits at semicolons finds no cell inside a cell.
  quoted: true,
  escape_formulas: true,
  cast: { string: (text) => visibleLine(text).trim(), object: jsonLine },
};

const cellsOf = (row: AuditRow) => AUDIT_COLUMNS.map((column) => row[column]);

/** The header waits for the first rows, so that a refusal leaves no file that looks empty. */
export async function* auditCsv(batches: AsyncIterable<AuditRow[]>) {
  let header = stringify([AUDIT_COLUMNS], OPTIONS);
  for await (const rows of batches) {
    if (rows.length === 0) continue;
    yield header + stringify(rows.map(cellsOf), OPTIONS);
    header = "";
  }
  if (header) yield header;
}
