import { once } from "node:events";
import { jsonLine } from "../../src/text/json-line.ts";
import { visibleLine } from "../../src/text/visible.ts";

export interface Output {
  json?: boolean;
}

/** Text for a person. Lists may nest, `false` or `undefined` is left out, and `""` is a blank line. */
export type Lines = string | false | undefined | Lines[];

/** Rows are gathered up to this many characters, since each write is a system call. */
const WRITE_SIZE = 16 * 1024;

function flatten(lines: Lines): string[] {
  if (Array.isArray(lines)) return lines.flatMap(flatten);
  return typeof lines === "string" ? [lines] : [];
}

export function prefixed(prefix: string, lines: Lines): Lines {
  return flatten(lines).map((line) => prefix + line);
}

/** Formats a value as a line of JSON, or as lines for a person with control characters escaped. */
export function textOf<T>(
  { json }: Output,
  value: T,
  linesOf: (value: T) => Lines,
): string {
  if (json) return `${jsonLine(value)}\n`;
  const lines = flatten(linesOf(value));
  return lines.map((line) => `${visibleLine(line)}\n`).join("");
}

export function print<T>(
  output: Output,
  value: T,
  linesOf: (value: T) => Lines,
): void {
  process.stdout.write(textOf(output, value, linesOf));
}

/** Whether a person can be asked something. */
export const isInteractive = () =>
  Boolean(process.stdin.isTTY && process.stderr.isTTY);

/** Prints a line on stderr, with control characters escaped. */
export const warn = (text: string) => console.error(visibleLine(text));

/** Prints a warning about an action that succeeded. With `--json` the warning is a field of the output. */
export function printWarning({ json }: Output, warning?: string): void {
  if (warning && !json) warn(warning);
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
export async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

/** Like `print`, for a stream of any length. If it breaks off, the rows that came are still printed. */
export async function printStream<Row>(
  output: Output,
  rows: AsyncIterable<Row>,
  linesOf: (row: Row) => Lines,
): Promise<void> {
  let text = "";
  try {
    for await (const row of rows) {
      text += textOf(output, row, linesOf);
      if (text.length < WRITE_SIZE) continue;
      await write(text);
      text = "";
    }
  } finally {
    await write(text);
  }
}
