import { type Options, stringify } from "csv-stringify/sync";
import { jsonLine } from "../text/json-line.ts";
import { shorten } from "../text/shorten.ts";
import { visibleLine } from "../text/visible.ts";
import { AUDIT_COLUMNS, type AuditRow } from "./audit-rows.ts";
import { inBatches } from "./stream.ts";

/** Excel splits a longer cell over several rows, of which any could start with a formula. */
const LONGEST_CELL = 32_000;
/** Excel would round a chat id, and read a token's id such as 12e45678 or 00123456 as a number. */
const SPOILED_AS_NUMBER = /^(?:\d{12,}|0\d+|\d+e\d+)$/i;

function cell(text: string): string {
  if (SPOILED_AS_NUMBER.test(text)) return `'${text}`;
  if (text.length <= LONGEST_CELL) return text;
  return `${shorten(text, LONGEST_CELL)} (cut to fit a cell; \`desk audit --json\` has all of it)`;
}

const OPTIONS: Options = {
  columns: AUDIT_COLUMNS,
  // Every cell is quoted, so that a spreadsheet that splits at semicolons does not split a cell.
  quoted: true,
  escape_formulas: true,
  cast: {
    string: (text) => cell(visibleLine(text).trim()),
    object: (value) => cell(jsonLine(value)),
  },
};

/** The header goes out with the first rows, so that a refused audit does not look like an empty one. */
export async function* auditCsv(rows: AsyncIterable<AuditRow>) {
  let header = true;
  for await (const batch of inBatches(rows)) {
    // Without a byte order mark, Excel reads the file in the machine's own code page.
    yield stringify(batch, { ...OPTIONS, header, bom: header });
    header = false;
  }
}
