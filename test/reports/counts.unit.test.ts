import { expect, test } from "vitest";
import { topOf } from "../../adapters/web/pages/insights/plot.ts";
import { withLocalTimes } from "../../src/cards/message/message.ts";
import { unaskedShare } from "../../src/reports/counter.ts";
import { RecentCalls } from "../../src/reports/recent.ts";
import { CallsByDay, CallsByRule, dayStarts } from "../../src/reports/stats.ts";

const row = (at, verdict, more = {}) => ({ at, verdict, agent: "a", ...more });

test("a day is the reader's own, also when the clocks change", () => {
  const now = Date.parse("2027-03-29T12:00Z");
  const byDay = new CallsByDay(dayStarts(2, "Europe/Lisbon", now));
  byDay.add(row("2027-03-27T23:59Z", "block"));
  byDay.add(row("2027-03-28T22:59Z", "allow"));
  byDay.add(row("2027-03-28T23:00Z", "ask"));
  expect(byDay.days.map(({ counter }) => counter)).toMatchObject([
    { allow: 1, ask: 0, block: 0 },
    { allow: 0, ask: 1, block: 0 },
  ]);
});

test("time to decide counts people's decisions, and not a grant's", () => {
  const byDay = new CallsByDay([0]);
  const at = "2027-01-01T00:00Z";
  for (const seconds_to_decide of [9, 10, 4000, undefined])
    byDay.add(row(at, "ask", { seconds_to_decide }));
  byDay.add(row(at, "ask", { seconds_to_decide: 1, grant: "g_1" }));
  expect(byDay.total.waits).toEqual([1, 1, 0, 0, 0, 1]);
  expect(byDay.total.medianSeconds).toBe(10);
  byDay.add(row(at, "ask", { seconds_to_decide: 30 }));
  expect(byDay.total.medianSeconds).toBe(20);
});

test("a rule whose calls people edit is no rubber stamp", () => {
  const isRubberStamp = (edits) => {
    const byRule = new CallsByRule();
    const approval = { rule: "stripe.refund", seconds_to_decide: 5, edits };
    for (let n = 0; n < 10; n++) byRule.add(row("", "ask", approval));
    return byRule.stats()[0].rubber_stamp;
  };
  expect(isRubberStamp(undefined)).toBe(true);
  expect(isRubberStamp([{ path: "amount", before: 2, after: 1 }])).toBe(false);
});

test("the unasked share is 100 only if nothing asked, and unknown with no calls", () => {
  expect(unaskedShare({ allow: 999, ask: 1, block: 0 })).toBe(99);
  expect(unaskedShare({ allow: 0, ask: 0, block: 0 })).toBeUndefined();
});

test("a flood of allowed calls hides no block, and old calls are forgotten", () => {
  const recent = new RecentCalls();
  recent.add(row("2027-01-01T10:00Z", "block"));
  for (let n = 0; n < 500; n++) recent.add(row("2027-01-01T11:00Z", "allow"));
  expect(recent.latest({})).toHaveLength(100);
  expect(recent.latest({ verdict: "block" })).toHaveLength(1);
  recent.forgetBefore(Date.parse("2027-01-01T10:30Z"));
  expect(recent.agents()).toMatchObject([{ allow: 500, block: 0 }]);
});

test("a plot's scale is round, and halves into a whole number", () => {
  expect([0, 1, 3, 7, 10, 11, 250, 9001].map(topOf)).toEqual([
    2, 2, 4, 8, 10, 20, 300, 10_000,
  ]);
});

test("a time in the product's own words becomes one that a surface can localise", () => {
  expect(withLocalTimes("It ends at 2027-01-04T12:00:00.000Z.")).toMatchObject([
    { text: "It ends at " },
    { kind: "time", at: Date.parse("2027-01-04T12:00Z") },
    { text: "." },
  ]);
});
