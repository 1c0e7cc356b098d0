import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadEnvFile } from "../../src/config/env-file.ts";
import { scratch } from "../adapters/agent/bin.ts";

test("a folder named .env is left alone", () => {
  const path = join(scratch(), ".env");
  mkdirSync(path);
  expect(() => loadEnvFile(path)).not.toThrow();
});

test("a .env that cannot be read is refused by name, with the fix", () => {
  const path = join(scratch(), ".env");
  writeFileSync(path, "\uFEFFDESK_PORT=7421", "utf16le");
  expect(() => loadEnvFile(path)).toThrow(/\.env: .*Save it as UTF-8/);
});
