import { once } from "node:events";
import { jsonLine } from "../../src/text/json-line.ts";
import { visibleLine } from "../../src/text/visible.ts";

export interface Output {
  json?: boolean;
}

export const JSON_OPTION = ["--json", "print JSON"] as const;

/** Prints the value as JSON, or its lines for a person. Nothing in a line can steer the terminal. */
export function print<T>(
  { json }: Output,
  value: T,
  linesOf: (value: T) => string[],
): void {
  const lines = json ? [jsonLine(value)] : linesOf(value).map(visibleLine);
  if (lines.length > 0) console.log(lines.join("\n"));
}

/** The service's warning about something that it did all the same. JSON has it as a field. */
export function printWarning({ json }: Output, warning?: string): void {
  if (warning && !json) console.error(visibleLine(warning));
}

/** Lines with their cells in columns. */
export function columns(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_cell, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

/** As `print`, for one row of many: it waits for a slow reader, so rows do not pile up in memory. */
export async function printRow<T>(
  output: Output,
  value: T,
  linesOf: (value: T) => string[],
) {
  print(output, value, linesOf);
  if (process.stdout.writableNeedDrain) await once(process.stdout, "drain");
}
