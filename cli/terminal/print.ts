import { once } from "node:events";
import { jsonLine } from "../../src/text/json-line.ts";
import { visibleLine } from "../../src/text/visible.ts";

export interface Output {
  json?: boolean;
}

export const JSON_OPTION = ["--json", "print JSON"] as const;

/** Formats each value as a line of JSON, or as lines for a person with control characters escaped. */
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

/** Prints a warning about an action that succeeded. With `--json` the warning is a field of the output. */
export function printWarning({ json }: Output, warning?: string): void {
  if (warning && !json) console.error(visibleLine(warning));
}

/** Pads the cells so that they line up in columns. */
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

/** Like `print`, for one batch of a long stream of rows. */
export function printRows<T>(
  output: Output,
  rows: T[],
  linesOf: (row: T) => string[],
): Promise<void> {
  return write(textOf(output, rows, linesOf));
}
