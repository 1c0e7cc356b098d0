// What the hook must read from a real agent: the user's request, and whose a process is.
import { describe, expect, test } from "vitest";
import { furnish, held } from "../sandbox/scene.ts";
import { AGENTS } from "./rig/agents.mjs";
import { ownDeskProject } from "./rig/project.ts";

describe.each(Object.keys(AGENTS))("%s", (name) => {
  const { shell } = AGENTS[name];

  test("it stops its own server unasked, and its push shows the commit and the request", async () => {
    const it = await ownDeskProject(name);
    const { remoteHead } = furnish(it);
    await it.trust();
    const { told, ended } = await it.run([
      shell(`setsid sleep 30 >/dev/null 2>&1 & sleep 1; echo started-$!-`),
      (sent) => shell(`kill ${/started-(\d+)-/.exec(sent)?.[1]} && echo gone`),
      shell("git push origin main"),
    ]);
    const id = await held(it);
    const { stdout: card } = await it.command(["show", id]);
    await it.command(["approve", id]);
    await ended;

    expect(card).toContain("push 1 commit to main");
    expect(card).toMatch(/User's request.*Go/);
    expect(told[1]).toContain("gone");
    expect(remoteHead()).toBe("Not pushed yet");
  });
});

test("a commit made while Claude Code's dialog is open does not go out on its Yes", async () => {
  const it = await ownDeskProject("claude-code");
  const { remoteHead } = furnish(it);
  const push = AGENTS["claude-code"].shell("git push origin main");
  const terminal = await it.open([push, push]);
  await terminal.type("Go");
  const first = await held(it);
  await terminal.shows(first);
  it.git("commit", "--quiet", "--allow-empty", "--message", "Slipped in");
  await terminal.press("Enter");

  await expect.poll(() => terminal.told[0]).toContain("the approval is void");
  expect(remoteHead()).toBe("Begin");
  await terminal.shows(await held(it));
  await terminal.press("Enter");
  await expect.poll(remoteHead).toBe("Slipped in");
});
