import { spawn } from "node:child_process";
import { expect, test } from "vitest";
import { supervise } from "../../../adapters/agent/child.ts";

test("a start that throws leaves no listener behind to swallow signals", () => {
  const before = process.listenerCount("SIGTERM");
  const belowAFile = `${process.execPath}/server`;
  expect(() => supervise(() => spawn(belowAFile))).toThrow("ENOTDIR");
  expect(process.listenerCount("SIGTERM")).toBe(before);
});
