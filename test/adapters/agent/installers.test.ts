import { execFileSync } from "node:child_process";
import {
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { launchDesk, scratch } from "./bin.ts";
import { ALLOWED, stubDesk } from "./stub-desk.ts";

/** Its PATH has only git, so no coding agent of this machine is ever started. */
async function project(verdict = () => ALLOWED) {
  const [cwd, HOME, PATH] = [scratch(), scratch(), scratch()];
  const git = (...args) => execFileSync("git", args, { cwd, encoding: "utf8" });
  const program = (name, script) =>
    writeFileSync(join(PATH, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  program("git", `PATH='${process.env.PATH}' exec git "$@"`);
  git("init", "--quiet");
  const desk = await stubDesk((request) =>
    request.method === "GET" ? [200, { calls: [] }] : verdict(),
  );
  const env = { HOME, PATH, DESK_URL: desk.env.DESK_URL };
  const hook = (...args) =>
    launchDesk(["hook", ...args], { cwd, env, input: "secret" }).ended;
  const install = (...args) => hook(...args, "--install", "--token-stdin");
  return { cwd, HOME, git, program, hook, install };
}

test.each([
  ["codex", ".codex/hooks.json", /Nothing is gated yet.*\/hooks/],
  ["gemini", ".gemini/settings.json", /Nothing is gated yet.*trust/],
  ["opencode", ".opencode/plugins/decision-desk.js", /Restart opencode/],
])(
  "for %s the step that is left is named, git sees nothing, and it comes out again",
  async (name, file, step) => {
    const { cwd, HOME, git, hook, install } = await project();
    expect((await install(name)).stdout).toMatch(step);
    expect(git("status", "--porcelain")).toBe("");
    // All that it puts among the user's own settings is the rule for the sandbox's runner.
    const usersFiles = () =>
      readdirSync(HOME, { recursive: true }).filter((one) =>
        new RegExp(`^\\.${name}/.*\\.`).test(one),
      );
    expect(usersFiles().join()).toMatch(/^(\S+\/decision-desk\.\w+)?$/);
    await hook(name, "--uninstall");
    expect(usersFiles()).toEqual([]);
    const path = join(cwd, file);
    expect(existsSync(path) ? readFileSync(path, "utf8") : "").not.toContain(
      "desk",
    );
  },
);

test("a user's hook leaves the project alone, and a second one is refused", async () => {
  const { cwd, HOME, install } = await project();
  await install("claude-code", "--user");
  expect(readFileSync(join(HOME, ".claude/settings.json"), "utf8")).toContain(
    "PreToolUse",
  );
  expect((await install("claude-code")).stderr).toContain("--uninstall --user");
  expect(existsSync(join(cwd, ".claude"))).toBe(false);
});

test("--http is refused unless Claude Code is known to fail closed", async () => {
  const { cwd, program, install } = await project();
  const file = join(cwd, ".claude/settings.local.json");
  expect((await install("claude-code", "--http")).stderr).toContain(
    "gave no version",
  );
  program("claude", "echo '2.1.99 (Claude Code)'");
  expect((await install("claude-code", "--http")).stderr).toContain(
    "This is 2.1.99",
  );
  expect(existsSync(file)).toBe(false);
  program("claude", "echo '2.1.295 (Claude Code)'");
  for (const _ of [1, 2]) await install("claude-code", "--http");
  expect(JSON.parse(readFileSync(file, "utf8")).hooks.PreToolUse).toMatchObject(
    [
      {
        hooks: [
          {
            type: "http",
            onFailure: "block",
            headers: { Authorization: "Bearer secret" },
          },
        ],
      },
    ],
  );
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect((await install("gemini", "--http")).stderr).toContain("no HTTP hooks");
});

test("the opencode plugin returns on a yes, and throws on anything else", async () => {
  const verdicts = [
    ALLOWED,
    [403, { status: "blocked", reason: "Not today" }],
    [500, {}],
  ];
  const { cwd, install } = await project(() => verdicts.shift());
  await install("opencode");
  const file = join(cwd, ".opencode/plugins/decision-desk.js");
  const { DecisionDesk } = await import(pathToFileURL(file).href);
  const plugin = await DecisionDesk({ directory: cwd });
  const call = () =>
    plugin["tool.execute.before"](
      { tool: "read", sessionID: "s", callID: "c" },
      { args: { filePath: "notes.md" } },
    );
  await call();
  await expect(call()).rejects.toThrow("Not today");
  await expect(call()).rejects.toThrow("HTTP 500");
});

test("the opencode plugin adds an approver's note to the tool's result", async () => {
  const approved = { status: "approved", reason: "Only this once" };
  const { cwd, install } = await project(() => [200, approved]);
  await install("opencode");
  const file = join(cwd, ".opencode/plugins/decision-desk.js");
  const { DecisionDesk } = await import(pathToFileURL(file).href);
  const plugin = await DecisionDesk({ directory: cwd });
  const use = { tool: "read", sessionID: "s", callID: "c" };
  await plugin["tool.execute.before"](use, { args: { filePath: "notes.md" } });
  const result = { output: "notes.md" };
  await plugin["tool.execute.after"](use, result);
  expect(result.output).toMatch(/^notes\.md\n.*Only this once/s);
});
