// A report is an async stream of rows, oldest first, followed by one end marker.
import type { CallRow, ChangeRow } from "./call-rows.ts";

/** The last line of a report, which shows that nothing was cut off. */
export interface End {
  /** For the log, a cursor: pass it as `after` to read what has come since. */
  end: string;
  /** Why the audit's seal is broken or could not be checked. */
  warning?: string;
}

export type Report<Row> = AsyncIterable<Row | End>;

const BATCH_SIZE = 100;

export async function* rowsOf<Row extends object>(report: Report<Row>) {
  for await (const line of report) if (!("end" in line)) yield line;
}

export async function* callsOf(log: Report<CallRow | ChangeRow>) {
  for await (const line of log) if ("verdict" in line) yield line;
}

/** Groups rows for output, since each write is a system call. The last batch may be empty. */
export async function* inBatches<Row>(rows: AsyncIterable<Row>) {
  let batch: Row[] = [];
  try {
    for await (const row of rows) {
      if (batch.push(row) < BATCH_SIZE) continue;
      yield batch;
      batch = [];
    }
  } catch (error) {
    // A report that breaks off still gives the rows that it had read.
    if (batch.length > 0) yield batch;
    throw error;
  }
  yield batch;
}

/** Merges two streams that are each in order of time. At a tie, the row of `other` comes first. */
export async function* mergeByTime<Row extends { at: string }>(
  one: AsyncIterable<Row>,
  other: AsyncGenerator<Row>,
): AsyncGenerator<Row> {
  let next = await other.next();
  for await (const row of one) {
    while (!next.done && next.value.at <= row.at) {
      yield next.value;
      next = await other.next();
    }
    yield row;
  }
  if (!next.done) yield next.value;
  yield* other;
}
