import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { PLATFORMS } from "../../adapters/chat/platforms.ts";
import { loadEnvFile } from "../../src/config/env-file.ts";

function load(content, env = {}) {
  const dir = mkdtempSync(join(tmpdir(), "desk-env-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  writeFileSync(join(dir, ".env"), content);
  loadEnvFile(PLATFORMS, join(dir, ".env"), env);
  return env;
}

it.each([
  "\ufeffDESK_PORT=1\r\n\r\nLOG_LEVEL=warn\r\n",
  "DESK_PORT=1\rLOG_LEVEL=warn",
  "export DESK_PORT='1'\nlog_level = \"warn\" # quiet",
  "My settings\nDESK_PORT=1\n[logs]\nexport LOG_LEVEL=warn",
])("reads %j", (text) => {
  expect(load(text)).toEqual({ DESK_PORT: "1", LOG_LEVEL: "warn" });
});

it("lets the environment win", () => {
  expect(load("DESK_PORT=1", { DESK_PORT: "2" })).toEqual({ DESK_PORT: "2" });
});

it("refuses a setting that it would lose", () => {
  expect(() => load("\nREDIS_URL: redis://a?db=1")).toThrow(
    /:2: REDIS_URL has no =/,
  );
  expect(() => load(Buffer.from("\ufeffDESK_PORT=1", "utf16le"))).toThrow(
    /UTF-8/,
  );
});

it("leaves a folder named .env alone", () => {
  const env = {};
  loadEnvFile(PLATFORMS, tmpdir(), env);
  expect(env).toEqual({});
});
