// How the log, the audit and a replay print their rows.
import type { CallRow } from "../../../src/reports/call-rows.ts";
import { inBatches } from "../../../src/reports/stream.ts";
import { type Output, printRows } from "../../terminal/print.ts";

export const toSeconds = (at: string) => `${at.slice(0, 19)}Z`;

export const indented = (line: string) => `    ${line}`;

export function describeCall({ agent, tool, preview }: CallRow): string {
  return `${agent} ${tool}${preview && ` (${preview})`}`;
}

/** Prints the rows as they arrive, as JSON Lines or as text. */
export async function printStream<Row>(
  output: Output,
  rows: AsyncIterable<Row>,
  linesOf: (row: Row) => string[],
): Promise<void> {
  for await (const batch of inBatches(rows)) {
    await printRows(output, batch, linesOf);
  }
}
