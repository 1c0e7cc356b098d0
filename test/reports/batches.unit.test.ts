import fc from "fast-check";
import { expect, test } from "vitest";
import { byTime } from "../../src/reports/batches.ts";
import { stampOf } from "../../src/reports/stamp.ts";

async function* inBatches(rows, size) {
  yield [];
  for (let at = 0; at < rows.length; at += size)
    yield rows.slice(at, at + size);
}

const byAt = (a, b) => a.at.localeCompare(b.at);
const series = (name) =>
  fc
    .array(fc.integer({ min: 0, max: 9 }))
    .map((times) => times.map((at) => ({ at: String(at), name })).sort(byAt));
const size = fc.integer({ min: 1, max: 5 });

test("two series merge by time, however they are cut into batches", () =>
  fc.assert(
    fc.asyncProperty(
      series("one"),
      series("other"),
      size,
      size,
      async (one, other, m, n) => {
        const merged = [];
        for await (const rows of byTime(inBatches(one, m), inBatches(other, n)))
          merged.push(...rows);
        expect(merged).toEqual([...other, ...one].sort(byAt));
      },
    ),
    { seed: 1 },
  ));

test("a row's time is written as Date writes it", () => {
  const nearMidnight = fc
    .integer({ min: -2, max: 2 })
    .map((ms) => Date.UTC(2028, 1, 29) + ms);
  fc.assert(
    fc.property(
      fc.oneof(fc.integer({ min: 0, max: 3e14 }), nearMidnight),
      (time) => {
        expect(stampOf(time)).toBe(new Date(time).toISOString());
      },
    ),
    { seed: 1 },
  );
});
