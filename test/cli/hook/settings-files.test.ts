import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { realDesk } from "../../adapters/agent/real-desk.ts";
import { CLAUDE_FILE, put, readJson, repository } from "./repository.ts";

const desk = realDesk("policy: { default_mode: risk }");
const HTTP = ["hook", "claude-code", "--install", "--http"];

test.each(["the file", "a link to it", "a link to its folder"])(
  "an HTTP hook's token stays out of a tracked file, reached by %s",
  async (way) => {
    const { main, commit, git, desk: run } = repository(desk.service);
    const folder = way === "the file" ? ".claude" : "shared";
    const target = join(main, folder, "settings.local.json");
    put(target, "{}");
    if (way === "a link to it") {
      mkdirSync(join(main, ".claude"));
      symlinkSync(target, join(main, CLAUDE_FILE));
    } else if (folder === "shared") symlinkSync(folder, join(main, ".claude"));
    commit(".");
    expect((await run(HTTP)).stderr).toContain("git rm --cached");
    expect(git("status", "--porcelain", "--ignored")).toBe("");
  },
);

test("nor does it go into a file that .gitignore keeps from being ignored", async () => {
  const { main, commit, git, desk: run } = repository(desk.service);
  put(join(main, ".gitignore"), "!.claude/*\n");
  commit(".");
  expect((await run(HTTP)).stderr).toContain("would commit");
  expect(git("status", "--porcelain")).toBe("");
});

test.each([undefined, false, true])(
  "skills' inline commands are stopped, and uninstalling restores %s",
  async (disableSkillShellExecution) => {
    const { main, install, desk: run } = repository(desk.service);
    const file = join(main, CLAUDE_FILE);
    put(file, { disableSkillShellExecution });
    for (const _ of [1, 2]) await install("claude-code");
    expect(readJson(file).disableSkillShellExecution).toBe(true);
    await run(["hook", "claude-code", "--uninstall"]);
    expect(readJson(file)).toEqual({ disableSkillShellExecution, hooks: {} });
  },
);

test.each([
  ["claude-code", CLAUDE_FILE],
  ["codex", ".codex/hooks.json"],
  ["gemini", ".gemini/settings.json"],
])("%s refuses a Latin-1 file, and leaves it whole", async (agent, name) => {
  const { main, desk: run } = repository(desk.service);
  const bytes = Buffer.from('{ "name": "José" }', "latin1");
  put(join(main, name), bytes);
  expect((await run(["hook", agent, "--install"])).stderr).toContain("UTF-8");
  expect(readFileSync(join(main, name))).toEqual(bytes);
});
