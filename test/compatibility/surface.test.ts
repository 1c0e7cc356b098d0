import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { launch, ROOT } from "../adapters/agent/bin.ts";

const here = (name) => join(import.meta.dirname, name);

test("every released command, flag, setting, route, field, job and export is still there", async () => {
  const released = readFileSync(here("released.txt"), "utf8").match(/^\w.*/gm);
  const surface = launch(process.execPath, [here("surface.mjs"), ROOT]);
  const { code, stdout, stderr } = await surface.ended;
  expect(code, stderr).toBe(0);
  const offered = new Set(stdout.split("\n"));
  const gone = released.filter((line) => !offered.has(line));
  expect(gone, "programs rely on these, so bring them back").toEqual([]);
});
