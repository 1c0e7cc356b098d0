import { expect, test } from "vitest";
import { statsOf } from "../../src/reports/stats.ts";

async function* approvals(more) {
  const row = { verdict: "ask", rule: "stripe.refund", status: "used" };
  for (let n = 0; n < 10; n++)
    yield [{ ...row, seconds_to_decide: 5, ...more }];
}

test("a rule whose calls people edit is no rubber stamp", async () => {
  const edits = [{ path: "amount", before: 84000, after: 9000 }];
  expect((await statsOf(approvals({})))[0].rubber_stamp).toBe(true);
  expect((await statsOf(approvals({ edits })))[0].rubber_stamp).toBe(false);
});
