import { expect, test } from "vitest";
import { firstInOrder } from "../../src/desk/ranking.ts";

const shuffled = Array.from({ length: 10_000 }, (_, n) => ({
  rank: (n * 7919) % 10_000,
}));
const order = (a, b) => a.rank - b.rank;

test.each([0, 1, 25, 6000, 20_000])(
  "the first %i are those that a full sort gives",
  (count) => {
    const sorted = shuffled.toSorted(order).slice(0, count);
    expect(firstInOrder(shuffled, count, order)).toEqual(sorted);
  },
);

test("one page of a large search takes about one comparison for each match", () => {
  let comparisons = 0;
  firstInOrder(shuffled, 25, (a, b) => {
    comparisons++;
    return order(a, b);
  });
  expect(comparisons).toBeLessThan(2 * shuffled.length);
});
