import { expect, test } from "vitest";
import { historyViolations } from "./history.mjs";

const gap = (kind, hasAlarm) => ({ kind, from: 100, to: 200, hasAlarm });

test.each([
  ["a restore is declared", [gap("restore", true)], [250], []],
  ["a failover loses nothing", [gap("failover", false)], [], []],
  ["a loss is declared after no blow", [], [250], ["false alarm"]],
  ["it is declared before the blow", [gap("failover")], [50], ["false alarm"]],
  ["it is declared long after", [gap("failover")], [60_000], ["false alarm"]],
  ["it is declared twice", [gap("restore", true)], [250, 260], ["false alarm"]],
  ["a restore is not declared", [gap("restore", true)], [], ["loss unnoticed"]],
  ["no P0 stands", [gap("failover", false)], [250], ["loss unnoticed"]],
])("when %s", (_when, gaps, rewinds, kinds) => {
  const found = historyViolations(gaps, rewinds);
  expect(found.map(({ kind }) => kind)).toEqual(kinds);
});
