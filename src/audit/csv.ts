import { stringify } from "csv-stringify";
import { jsonLine } from "../text/json-line.ts";
import { visibleLine } from "../text/visible.ts";
import { AUDIT_COLUMNS } from "./audit-rows.ts";

/** A stream that turns audit rows into CSV. */
export const auditCsv = () =>
  stringify({
    header: true,
    columns: AUDIT_COLUMNS,
    // Quoted throughout, so that a spreadsheet that splits at semicolons finds no cell inside a cell.
    quoted: true,
    escape_formulas: true,
    cast: { string: (text) => visibleLine(text).trim(), object: jsonLine },
  });
