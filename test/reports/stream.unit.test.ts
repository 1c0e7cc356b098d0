import fc from "fast-check";
import { expect, test } from "vitest";
import { inBatches, mergeByTime } from "../../src/reports/stream.ts";

async function* streamOf(rows) {
  yield* rows;
}

async function all(stream) {
  const rows = [];
  for await (const row of stream) rows.push(row);
  return rows;
}

const byAt = (a, b) => a.at.localeCompare(b.at);
const series = (name) =>
  fc
    .array(fc.integer({ min: 0, max: 9 }))
    .map((times) => times.map((at) => ({ at: String(at), name })).sort(byAt));

test("two streams merge by time", () =>
  fc.assert(
    fc.asyncProperty(series("one"), series("other"), async (one, other) => {
      const merged = await all(mergeByTime(streamOf(one), streamOf(other)));
      expect(merged).toEqual([...other, ...one].sort(byAt));
    }),
    { seed: 1 },
  ));

test.each([0, 200, 450])(
  "batches keep all of %i rows in order",
  async (length) => {
    const rows = Array.from({ length }, (_, index) => index);
    expect((await all(inBatches(streamOf(rows)))).flat()).toEqual(rows);
  },
);

test("a report that breaks off gives the rows that it had read, and then the error", async () => {
  async function* broken() {
    yield* [1, 2];
    throw new Error("Redis is gone");
  }
  const batches = inBatches(broken());
  expect((await batches.next()).value).toEqual([1, 2]);
  await expect(batches.next()).rejects.toThrow("Redis is gone");
});
