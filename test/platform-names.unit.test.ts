import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PLATFORMS } from "../adapters/chat/platforms.ts";

/** The list itself, and the masks, which know many services' secrets by their shape. */
const MAY_NAME = ["adapters/chat/platforms.ts", "src/secrets/"];

const SOURCES = ["src", "adapters", "worker", "cli"].flatMap((top) =>
  readdirSync(top, { recursive: true })
    .map((name) => join(top, String(name)))
    .filter(
      (file) =>
        /\.\w+$/.test(file) && !MAY_NAME.some((one) => file.startsWith(one)),
    ),
);

test.each(PLATFORMS)("only its own folder names $title", ({ name }) => {
  const naming = SOURCES.filter((file) =>
    readFileSync(file, "utf8").toLowerCase().includes(name),
  );
  const folder = `adapters/${name}/`;
  expect(naming).toContain(`${folder}index.ts`);
  expect(naming.filter((file) => !file.startsWith(folder))).toEqual([]);
});
