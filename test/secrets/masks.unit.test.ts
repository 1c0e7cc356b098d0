import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { maskAbout, maskArgs } from "../../src/calls/masking.ts";
import { judge } from "../../src/gate/verdict/judge.ts";
import { parsePolicy } from "../../src/policy/file/load.ts";
import { CALLS } from "./calls.ts";

const plain = (value) =>
  JSON.stringify(value).replace(/\[masked:\w{6}\]/g, "[masked]");

const starter = parsePolicy(
  readFileSync("policies/claude-code.yaml", "utf8"),
  "claude-code.yaml",
);

const CASES = readFileSync("test/cases/masks.jsonl", "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test.each(CASES)("$name is masked or shown as it should be", (one) => {
  const masked = plain(maskArgs(one.call.args, one.call));
  if (one.hide) expect(masked).not.toContain(one.hide);
  else expect(masked).toContain(one.show);
});

describe.each(Object.entries(CALLS))("in %s", (_kind, calls) => {
  test.each(calls)("only what is marked goes from $args", (marked) => {
    const written = JSON.stringify(marked);
    const call = {
      agent: "coder",
      ...JSON.parse(written.replace(/[«»]/g, "")),
    };
    const masked = maskArgs(call.args, call);
    expect(plain(masked)).toBe(
      JSON.stringify(marked.args).replace(/«.*?»/g, "[masked]"),
    );
    expect(maskArgs(masked, call)).toEqual(masked);

    const verdict = JSON.stringify(judge(call, { policy: starter }));
    for (const secret of written.match(/(?<=«)[^»]{6,}/g) ?? []) {
      expect(verdict).not.toContain(secret);
    }
  });
});

test("a folder named secrets above the project makes no secret of its files", () => {
  const args = { file_path: "/work/secrets/app/a.ini", content: "a=x4417y" };
  const call = { agent: "coder", connector: "claude", action: "Write" };
  const workspace = { root: "/work/secrets/app" };
  expect(maskArgs(args, { ...call, workspace })).toEqual(args);
});

test("words about a call do not repeat its secret", () => {
  const args = maskArgs({ password: "hunter" });
  expect(maskAbout("Login with 'hunter' failed.", args)).toBe(
    `Login with '${args.password}' failed.`,
  );
});

test.each([
  "a",
  " ",
  "\n",
  "\\",
  "1.",
  "a=",
  "a=b,",
  '"a":"',
  "token=",
  "password='",
  "://a:",
  "cookie: a=b;",
  "authorization: a ",
  "gh secret set ",
  "echo a|",
  "echo a>.env;",
  "{ ",
  "a=$a;eval $a ",
  "eval $a;a=b;",
  "$(",
  "cat <<A>.env\n",
  "*** Add File: .env\n+",
  "data:\n a: b\n",
])("a long run of %j takes no longer than its length accounts for", (unit) => {
  const text = unit.repeat(100_000 / unit.length);
  const command = `kind: Secret\ngh secret set A -b ${text} > .env`;
  const start = process.cpuUsage();
  maskArgs({ command, password: text, path: ".env", content: text });
  expect(process.cpuUsage(start).user / 1000).toBeLessThan(4000);
});
