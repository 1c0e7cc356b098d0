import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { parsePolicy } from "../../src/policy/file/load.ts";
import { judged, workspace } from "../policy/starter.ts";
import { effectsIn } from "./judged.ts";

const KINDS = parse(readFileSync("test/cases/kinds.yaml", "utf8"));

const verdictOn = (command, facts = {}) =>
  judged({
    connector: "claude",
    action: "Bash",
    args: { command },
    workspace: { ...workspace, ...facts },
  }).verdict;

describe.each(Object.entries(KINDS))("%s", (_kind, verdicts) => {
  test.each(Object.entries(verdicts))(
    "gets %s where it should",
    (verdict, lines) => {
      const commands = lines.trim().split("\n");
      expect(commands.filter((one) => verdictOn(one) !== verdict)).toEqual([]);
    },
  );
});

test("a database that a checkpoint holds may be deleted", () => {
  const checkpoint = { covers: ["/home/dev/app/shop.db"] };
  expect(verdictOn("rm shop.db", { checkpoint })).toBe("allow");
  expect(verdictOn("rm other.db", { checkpoint })).toBe("ask");
});

test.each([
  ["allow", "cargo hack check"],
  ["allow", "cross build --release"],
  ["allow", "gh stack --help"],
  ["allow", "LD_LIBRARY_PATH=lib python train.py"],
  ["allow", "Rscript -e 'print(1)'"],
  ["allow", "tsc --generateTrace /var/traces"],
  ["ask", "cargo hack publish"],
  ["ask", "frobnicate git reset --hard"],
  ["ask", "frobnicate run --quiet -- rm -r src"],
  ["ask", "frobnicate --host 0.0.0.0"],
  ["ask", "frobnicate --purge"],
  ["ask", "env -a ls rm -r src"],
  ["ask", "curl --frobnicate https://example.com"],
])("the sandbox gives %s to %s, which asks without it", (verdict, command) => {
  expect(verdictOn(command, { sandboxed: true })).toBe(verdict);
  expect(verdictOn(command)).toBe("ask");
});

describe("a policy's own list of harmless options", () => {
  const settingsOf = (programs) =>
    parsePolicy(`programs: ${programs}`, "policy.yaml").effectSettings;

  test("makes any other option unknown", () => {
    const settings = settingsOf(
      "{ acme: { effect: run, harmless: -q --jobs= } }",
    );
    expect(effectsIn("acme -q --jobs 4", settings)).toEqual(["run"]);
    expect(effectsIn("acme -qx", settings)).toEqual(["run", "unknown"]);
  });

  test("adds to the catalogue's list", () => {
    const settings = settingsOf("{ curl: { harmless: --http4 } }");
    expect(effectsIn("curl -s --http4 example.com", settings)).toEqual([
      "fetch",
    ]);
    expect(effectsIn("curl --http5 example.com", settings)).toContain(
      "unknown",
    );
  });

  test("is refused if a word is no option", () => {
    expect(() => settingsOf("{ acme: { harmless: quiet } }")).toThrow(
      /policy.yaml:1.*-q --depth=/s,
    );
  });
});
