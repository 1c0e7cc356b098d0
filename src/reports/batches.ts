// Rows travel some hundreds at a time: a promise and a write for each would cost more than reading it.

import type { End } from "./query.ts";

export type Batches<Row> = AsyncIterable<Row[] | End>;

export async function* oneByOne<Row>(
  batches: Batches<Row>,
): AsyncGenerator<Row | End> {
  for await (const batch of batches) {
    if ("end" in batch) yield batch;
    else for (const row of batch) yield row;
  }
}

export async function* withoutEnd<Row>(batches: Batches<Row>) {
  for await (const batch of batches) if (!("end" in batch)) yield batch;
}

/** Merges two series, each in order of time. At a tie, `other` comes first. */
export async function* byTime<Row extends { at: string }>(
  one: AsyncIterable<Row[]>,
  other: AsyncGenerator<Row[]>,
): AsyncGenerator<Row[]> {
  let waiting = await other.next();
  let taken = 0;
  for await (const rows of one) {
    let merged: Row[] = [];
    for (const row of rows) {
      while (!waiting.done) {
        const next = waiting.value[taken];
        if (next && next.at > row.at) break;
        if (next) {
          merged.push(next);
          taken++;
        } else {
          yield merged;
          [merged, taken, waiting] = [[], 0, await other.next()];
        }
      }
      merged.push(row);
    }
    yield merged;
  }
  if (!waiting.done) yield waiting.value.slice(taken);
  yield* other;
}
