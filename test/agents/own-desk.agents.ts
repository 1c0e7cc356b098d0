// The README's set-up: `desk init` in a project, and no `desk start`.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { AGENTS } from "./rig/agents.mjs";
import { ownDeskProject } from "./rig/project.ts";

describe.each(Object.keys(AGENTS))("%s", (name) => {
  const { shell } = AGENTS[name];
  const calls = [shell("touch allowed"), shell("touch blocked; desk resume")];

  test("starts the stopped desk, which outlives it", async () => {
    const it = await ownDeskProject(name);
    await it.trust();
    await (await it.run(calls)).ended;
    expect([it.has("allowed"), it.has("blocked")]).toEqual([true, false]);
    expect((await it.command([])).code).toBe(0);
  });

  test("is gated in a worktree that was made after the install", async () => {
    const it = await ownDeskProject(name);
    await it.trust();
    const author = ["-c", "user.name=Dev", "-c", "user.email=dev@shop.test"];
    it.git(...author, "commit", "--allow-empty", "--message", "Begin");
    const cwd = join(it.top, "feature");
    it.git("worktree", "add", "--quiet", cwd);
    // It alone asks for trust in each worktree, and runs nothing until then.
    if (name === "gemini") await it.trust(cwd);
    await (await it.run(calls, { cwd })).ended;
    const made = ["../feature/allowed", "../feature/blocked"].map(it.has);
    expect(made).toEqual([true, false]);
  });
});
