import { chmodSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { realDesk } from "../../adapters/agent/real-desk.ts";
import { CLAUDE_FILE, put, readJson, repository } from "./repository.ts";

const desk = realDesk("policy: { default_mode: risk }");

test.each([
  ["codex", ".codex/hooks.json"],
  ["gemini", ".gemini/settings.json"],
  ["opencode", ".opencode/plugins/decision-desk.js"],
])(
  "%s is gated in every worktree, old or new, until it is uninstalled from any",
  async (agent, file) => {
    const repo = repository(desk.service);
    const old = repo.worktree("old");
    const { settings } = await repo.install(agent, [], { cwd: old });
    expect(settings).toBe(join(repo.main, file));
    const later = repo.worktree("later");
    for (const folder of [old, later]) {
      expect(readFileSync(join(folder, file))).toEqual(readFileSync(settings));
      expect(repo.git("-C", folder, "status", "--porcelain")).toBe("");
    }
    expect(await repo.doctor({ cwd: later })).not.toContain("failed");

    await repo.desk(["hook", agent, "--uninstall"], { cwd: later });
    expect(await repo.doctor()).toBe("");
    expect(existsSync(join(old, file))).toBe(false);
    expect(existsSync(join(repo.main, ".git/hooks/post-checkout"))).toBe(false);
  },
);

test("Claude Code has one file, in the main checkout, wherever it is installed from", async () => {
  const { install, doctor, worktree, main } = repository(desk.service);
  const cwd = join(worktree("old"), "src");
  const { settings, token } = await install("claude-code", [], { cwd });
  expect(settings).toBe(join(main, CLAUDE_FILE));
  expect((await install("claude-code")).token).toBe(token);
  expect(existsSync(join(cwd, ".claude"))).toBe(false);
  expect(await doctor({ cwd: worktree("later") })).toMatch(/^ok: on/);
});

test("a subfolder's own hook gives way to the project's", async () => {
  const { install, doctor, main } = repository(desk.service);
  const cwd = join(main, "src");
  const { settings } = await install("claude-code");
  put(join(cwd, CLAUDE_FILE), readJson(settings));
  expect(await doctor({ cwd })).toMatch(/^failed: both/);
  await install("claude-code");
  expect(await doctor({ cwd })).toMatch(/^ok: on/);
});

test("Gemini, which reads no parent's settings, gets a copy in the subfolder that it is installed from", async () => {
  const { install, doctor, main } = repository(desk.service);
  const cwd = join(main, "src");
  await install("gemini");
  expect(await doctor({ cwd })).toMatch(/warning: .*in this subfolder/);
  await install("gemini", [], { cwd });
  await install("gemini");
  expect(await doctor({ cwd })).toMatch(/^ok: on[^\n]*$/);
});

test("a project's own post-checkout hook and its shared settings are kept", async () => {
  const repo = repository(desk.service);
  const file = join(repo.main, ".git/hooks/post-checkout");
  const script = "#!/bin/bash\n: > theirs\nexit 0\n";
  put(file, script);
  chmodSync(file, 0o755);
  put(join(repo.main, ".gemini/settings.json"), { theme: "dark" });
  repo.commit(".gemini");
  await repo.install("gemini");
  const later = repo.worktree("later");
  expect(existsSync(join(later, "theirs"))).toBe(true);
  expect(readJson(join(later, ".gemini/settings.json"))).toMatchObject({
    theme: "dark",
    hooks: { BeforeTool: [{}] },
  });
  await repo.desk(["hook", "gemini", "--uninstall"]);
  expect(readFileSync(file, "utf8")).toBe(script);
});

test("where git's hooks are another tool's, doctor fails until the new worktree is gated", async () => {
  const { install, doctor, worktree, git } = repository(desk.service);
  git("config", "core.hooksPath", ".husky/_");
  expect((await install("codex")).notes.join()).toContain("post-checkout");
  const cwd = worktree("later");
  for (const options of [{ cwd }, {}])
    expect(await doctor(options)).toContain(
      `failed: nothing is gated in ${cwd}`,
    );
  await install("codex", [], { cwd });
  expect(await doctor({ cwd })).not.toContain("failed");
});

test("a branch's link does not lead the copy out of its worktree", async () => {
  const { install, worktree, HOME } = repository(desk.service);
  put(join(HOME, "other/settings.json"), "{}");
  symlinkSync(join(HOME, "other"), join(worktree("old"), ".gemini"));
  expect((await install("gemini")).notes.join()).toContain("is a link");
  expect(readJson(join(HOME, "other/settings.json"))).toEqual({});
});
