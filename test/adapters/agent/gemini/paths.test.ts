import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { launchDesk, ROOT, scratch } from "../bin.ts";
import { realDesk } from "../real-desk.ts";

const desk = realDesk(
  readFileSync(join(ROOT, "policies/claude-code.yaml"), "utf8"),
);
const FILES = [".gemini/settings.json", "@types/a.ts", "src/a.ts"];
const CHANGE = { old_string: "a", new_string: "b" };

async function call(tool_name, tool_input) {
  const cwd = scratch();
  for (const file of FILES) {
    mkdirSync(dirname(join(cwd, file)), { recursive: true });
    writeFileSync(join(cwd, file), "a");
  }
  const event = { hook_event_name: "BeforeTool", cwd, tool_name, tool_input };
  const env = { ...(await desk.agent()).env, HOME: scratch() };
  const { ended } = launchDesk(["hook", "gemini", "--wait", "0"], {
    cwd,
    env,
    input: JSON.stringify(event),
  });
  return { cwd, ...(await ended) };
}

test.each([
  ["write_file", { file_path: "@desk.yaml", content: "" }],
  ["write_file", { file_path: "@/desk.yaml", content: "" }],
  ["write_file", { file_path: "\0@desk.\0yaml", content: "" }],
  ["write_file", { file_path: "src%2F..%2Fdesk%2Eyaml", content: "" }],
  ["replace", { file_path: "@.gemini/settings%2Ejson", ...CHANGE }],
  ["read_file", { file_path: "%2Edesk/owner%2Etoken" }],
  ["grep_search", { dir_path: "%2Edesk", pattern: "desk_" }],
  ["glob", { dir_path: "%2Edesk", pattern: "*" }],
])("%s of %j is judged by the file that Gemini would use", async (...use) => {
  expect(JSON.parse((await call(...use)).stdout)).toMatchObject({
    decision: "deny",
    reason: expect.stringMatching(/blocked/i),
  });
});

test.each(["settings.json", "%252Egemini/settings.json"])(
  "a replace in %s, which Gemini would find elsewhere, is refused",
  async (file_path) => {
    expect(await call("replace", { file_path, ...CHANGE })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("absolute path"),
    });
  },
);

test.each([
  ["read_file", "@types/a.ts", "@types/a.ts"],
  ["read_file", "@src/a.ts", "src/a.ts"],
  ["replace", "src/a.ts", "src/a.ts"],
])("%s of %s runs on the file that was judged", async (tool, given, meant) => {
  const { cwd, stdout } = await call(tool, { file_path: given, ...CHANGE });
  expect(JSON.parse(stdout).hookSpecificOutput.tool_input).toEqual({
    file_path: join(cwd, meant),
    ...CHANGE,
  });
});

test.each(["src/new.ts", "100%.md", "src/@home.ts"])(
  "a write of %s passes in silence",
  async (file_path) => {
    const run = await call("write_file", { file_path, content: "" });
    expect(run).toMatchObject({ code: 0, stdout: "" });
  },
);
