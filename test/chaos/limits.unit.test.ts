import { expect, test } from "vitest";
import { limitViolations } from "./limits.mjs";

const credit = (amount, ...passes) => ({
  name: "credit",
  customer: "a",
  amount,
  status: passes.length > 0 ? 200 : 403,
  passes: new Set(passes),
  isStored: true,
});

test.each([
  [
    "the limit is just reached",
    [credit(60, "a"), credit(40, "b"), credit(1)],
    [],
  ],
  [
    "the sum is past it",
    [credit(60, "a"), credit(41, "b")],
    ["limit exceeded"],
  ],
  [
    "the count is past it",
    [..."abcde"].map((id) => credit(1, id)),
    ["limit exceeded"],
  ],
  [
    "a call that fitted was turned away",
    [credit(60, "a"), credit(40)],
    ["limit miscounted"],
  ],
  ["a retry ran again", [credit(1, "a", "b")], ["released twice"]],
  [
    "a call that ran is gone",
    [{ ...credit(1, "a"), isStored: false }],
    ["pass lost"],
  ],
])("when %s", (_, credits, kinds) => {
  expect(limitViolations(credits).map(({ kind }) => kind)).toEqual(kinds);
});
