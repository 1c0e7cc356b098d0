import { once } from "node:events";
import { jsonLine } from "../../src/text/json-line.ts";
import { visibleLine } from "../../src/text/visible.ts";

export interface Output {
  json?: boolean;
}

export const JSON_OPTION = ["--json", "print JSON"] as const;

/** Each value as JSON, or its lines for a person. Nothing in a line can steer the terminal. */
export function textOf<T>(
  { json }: Output,
  values: T[],
  linesOf: (value: T) => string[],
): string {
  const lines: string[] = [];
  for (const value of values) {
    if (json) lines.push(jsonLine(value));
    else for (const line of linesOf(value)) lines.push(visibleLine(line));
  }
  lines.push("");
  return lines.join("\n");
}

export function print<T>(
  output: Output,
  value: T,
  linesOf: (value: T) => string[],
): void {
  const text = textOf(output, [value], linesOf);
  if (text) console.log(text.slice(0, -1));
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

/** Waits for a slow reader, so that text does not pile up in memory. */
export async function write(text: string | Buffer): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

/** As `print`, for some rows of many. */
export function printRows<T>(
  output: Output,
  rows: T[],
  linesOf: (row: T) => string[],
): Promise<void> {
  return write(textOf(output, rows, linesOf));
}
