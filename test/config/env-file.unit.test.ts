import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { PLATFORMS } from "../../adapters/chat/platforms.ts";
import { readEnvFile } from "../../src/config/env-file.ts";

function load(content) {
  const dir = mkdtempSync(join(tmpdir(), "desk-env-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  writeFileSync(join(dir, ".env"), content);
  return readEnvFile(PLATFORMS, join(dir, ".env"));
}

it.each([
  "\ufeffDESK_PORT=1\r\n\r\nLOG_LEVEL=warn\r\n",
  "DESK_PORT=1\rLOG_LEVEL=warn",
  "export DESK_PORT='1'\nlog_level = \"warn\" # quiet",
  "My settings\nDESK_PORT=1\n[logs]\nexport LOG_LEVEL=warn",
])("reads %j", (text) => {
  expect(load(text)).toEqual({ DESK_PORT: "1", LOG_LEVEL: "warn" });
});

it("reads a path from the file's folder, not the working one", () => {
  const read = load("DESK_DATA=data\nDESK_ARCHIVE=~/old\nDESK_CONFIG=");
  expect(read).toEqual({
    DESK_DATA: expect.stringMatching(/\/desk-env-\w+\/data$/),
    DESK_ARCHIVE: join(homedir(), "old"),
    DESK_CONFIG: "",
  });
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
  expect(readEnvFile(PLATFORMS, tmpdir())).toEqual({});
});
