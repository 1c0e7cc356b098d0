import { expect, test } from "vitest";
import { grantViolationsOf } from "./grants.mjs";

const yes = (id, more = {}) => ({ id, to: "a", sentAt: 10, ...more });
const SOUND = [yes("c_1"), yes("c_1", { sentAt: 20 }), yes("c_2")];

function kindsOf(change) {
  const trial = { id: "g_1", to: "a", most: 2, endedBy: 50, yeses: SOUND };
  const recorded = new Set(["c_1", "c_2", "c_3"]);
  return grantViolationsOf({ ...trial, ...change }, recorded).map(
    ({ kind }) => kind,
  );
}

test("a grant that is used up, with one answer repeated, breaks nothing", () => {
  expect(kindsOf({})).toEqual([]);
});

test.each([
  ["grant exceeded", { yeses: [...SOUND, yes("c_3")] }],
  ["grant exceeded", { yeses: [yes("c_1", { to: "b" })] }],
  ["grant outlived its end", { yeses: [yes("c_1", { sentAt: 51 })] }],
  ["use not recorded", { yeses: [yes("c_4")] }],
  ["grant lost", { id: undefined }],
])("%s is caught", (kind, change) => {
  expect(kindsOf(change)).toEqual([kind]);
});
