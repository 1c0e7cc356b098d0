import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderFor } from "./folder.ts";

test.each([
  ["an empty folder", []],
  ["a folder with the starter files", [["init"]]],
])(
  "in %s, --claude-code gives the coding policy and the hook",
  async (_, before) => {
    const folder = await folderFor();
    for (const command of before) await folder.desk(command);
    expect(await folder.desk(["init", "--claude-code"])).toMatchObject({
      code: 0,
      stderr: "",
    });
    expect(folder.read(".claude/settings.local.json")).toContain("PreToolUse");
    expect((await folder.desk(["doctor"])).stdout).toContain(
      "✓ Policy: policies/claude-code.yaml",
    );
    expect(
      (await folder.desk(["policy", "test", "policies/claude-code.yaml"])).code,
    ).toBe(0);
  },
);

test("a policy that someone wrote stays in force", async () => {
  const folder = await folderFor(undefined, {
    policy: "policies: [{ match: '*', action: block }]\n",
  });
  const team = folder.read("desk.yaml");
  const { stdout } = await folder.desk(["init", "--claude-code"]);
  expect(stdout).toContain("policy.yaml, stays in force");
  expect(folder.read("desk.yaml")).toBe(team);
});

test("beside a desk that runs in another folder it writes nothing, and the fix that it names works", async () => {
  const home = await folderFor();
  await home.start();
  const project = await folderFor(undefined, {
    own: true,
    env: { DESK_PORT: home.env.DESK_PORT },
  });
  for (const command of [
    ["init", "--claude-code"],
    ["hook", "claude-code", "--install"],
  ]) {
    expect(await project.desk(command)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("DESK_CONFIG=FOLDER/desk.yaml"),
    });
    expect(readdirSync(project.dir)).toEqual([]);
  }

  const env = { DESK_CONFIG: join(home.dir, "desk.yaml") };
  expect((await project.desk(["init", "--claude-code"], { env })).code).toBe(0);
  expect(project.read(".claude/settings.local.json")).toContain("PreToolUse");
  expect(home.read("desk.yaml")).toContain("policies/claude-code.yaml");
});

test("--wait is the hook's wait, and a bad one is refused before anything is written", async () => {
  const folder = await folderFor();
  const before = readdirSync(folder.dir);
  const bad = await folder.desk(["init", "--claude-code", "--wait", "30d"]);
  expect(bad.stderr).toContain("24d at most");
  expect(readdirSync(folder.dir)).toEqual(before);
  await folder.desk(["init", "--claude-code", "--wait", "2d"]);
  const { hooks } = JSON.parse(folder.read(".claude/settings.local.json"));
  expect(hooks.PreToolUse[0].hooks[0]).toMatchObject({
    command: expect.stringContaining("--wait 2d"),
    timeout: 2 * 86_400 + 60,
  });
});
