import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CODING_AGENTS } from "../../../adapters/agent/hooks/registry.ts";

const HOOKS = "adapters/agent/hooks";

const FILES = ["src", "adapters", "worker", "cli"]
  .flatMap((top) => readdirSync(top, { recursive: true, withFileTypes: true }))
  .filter((entry) => entry.isFile())
  .map((entry) => join(entry.parentPath, entry.name));

test.each(CODING_AGENTS)(
  "only its folder and the registry name $title",
  ({ name }) => {
    const word = new RegExp(name.split("-")[0], "i");
    const naming = FILES.filter(
      (file) => !file.startsWith(`${HOOKS}/${name}/`),
    ).filter((file) => word.test(file + readFileSync(file, "utf8")));
    expect(naming).toEqual([`${HOOKS}/registry.ts`]);
  },
);
