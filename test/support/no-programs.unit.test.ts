import { spawn } from "node:child_process";
import { expect, test } from "vitest";

test("a unit test cannot start a program", () => {
  expect(() => spawn(process.execPath, ["--version"])).toThrow(
    "A unit test starts no program",
  );
});
