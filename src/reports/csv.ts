import { type Options, stringify } from "csv-stringify/sync";
import { jsonLine } from "../text/json-line.ts";
import { visibleLine } from "../text/visible.ts";
import { AUDIT_COLUMNS, type AuditRow } from "./audit-rows.ts";
import { inBatches } from "./stream.ts";

const OPTIONS: Options = {
  columns: AUDIT_COLUMNS,
  // Every cell is quoted, so that a spreadsheet that splits at semicolons does not split a cell.
  quoted: true,
  escape_formulas: true,
  cast: { string: (text) => visibleLine(text).trim(), object: jsonLine },
};

/** The header goes out with the first rows, so that a refused audit does not look like an empty one. */
export async function* auditCsv(rows: AsyncIterable<AuditRow>) {
  let header = true;
  for await (const batch of inBatches(rows)) {
    yield stringify(batch, { ...OPTIONS, header });
    header = false;
  }
}
