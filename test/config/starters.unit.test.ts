import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import {
  knownVersions,
  starterCopyAt,
  versionOf,
} from "../../src/config/starters.ts";

const RELEASED = "test/fixtures/released-policies";
const starters = readdirSync("policies").filter((name) =>
  name.endsWith(".yaml"),
);

test.each(starters)(
  "a later release will know an untouched copy of %s",
  (name) => {
    const line = versionOf(name, readFileSync(`policies/${name}`, "utf8"));
    expect(
      knownVersions(),
      `Add this line to policies/versions.txt:\n${line}\n`,
    ).toContain(line);
  },
);

test.each(readdirSync(RELEASED).filter((name) => starters.includes(name)))(
  "the first release's %s is known",
  (name) => {
    expect(starterCopyAt(`${RELEASED}/${name}`)?.name).toBe(name);
  },
);
