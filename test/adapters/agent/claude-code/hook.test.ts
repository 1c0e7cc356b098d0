import { expect, test } from "vitest";
import { DeskClient } from "../../../../adapters/agent/index.ts";
import { launchDesk, scratch } from "../bin.ts";
import { realDesk } from "../real-desk.ts";
import { bash, hook, SESSION_START, toolEvent } from "./events.ts";

const desk = realDesk(`
policy: { default_mode: risk }
policies:
  - { match: claude.Read, action: always_run }
  - { match: github.delete_*, action: block, description: Repositories stay }
`);
const READ = toolEvent("Read", { file_path: "/home/dev/shop/README.md" });

test("an allowed call gets no opinion, or an allow when unattended", async () => {
  const { env } = await desk.agent();
  expect(await hook(READ, env)).toMatchObject({
    code: 0,
    stdout: "",
    stderr: "",
  });
  expect((await hook(READ, env, ["--unattended"])).output).toMatchObject({
    hookEventName: "PreToolUse",
    permissionDecision: "allow",
  });
});

test("an event with a byte order mark and line breaks is read the same", async () => {
  const { env } = await desk.agent();
  const input = `\uFEFF${JSON.stringify(READ, null, 2).replaceAll("\n", "\r\n")}\r\n`;
  expect((await hook(input, env, ["--unattended"])).decision).toBe("allow");
});

test("a blocked call is denied with the policy's reason", async () => {
  const { env } = await desk.agent();
  const run = await hook(
    toolEvent("mcp__github__delete_repo", { repo: "shop" }),
    env,
  );
  expect(run).toMatchObject({ code: 0, decision: "deny" });
  expect(run.reason).toContain("Repositories stay");
});

test.each(["claude-code", "codex"])(
  "an approver's note reaches the model of %s",
  async (name) => {
    const agent = await desk.agent();
    const input = JSON.stringify(bash("git push"));
    const run = launchDesk(["hook", name], {
      env: { ...agent.env, HOME: scratch() },
      input,
    });
    await desk.decide(await agent.held(), "approve", "Only this branch");
    const { hookSpecificOutput } = JSON.parse((await run.ended).stdout);
    expect(hookSpecificOutput.additionalContext).toContain("Only this branch");
  },
);

test("a denied call is denied with the person's reason", async () => {
  const agent = await desk.agent();
  const run = hook(bash("git push"), agent.env);
  await desk.decide(await agent.held(), "deny", "Wrong branch");
  expect((await run).decision).toBe("deny");
  expect((await run).reason).toContain("Denied by lead: Wrong branch");
});

test.each([
  [
    { hook_event_name: "PostToolUse", tool_response: { stdout: "" } },
    "succeeded",
  ],
  [
    { hook_event_name: "PostToolUseFailure", error: "no remote ".repeat(9000) },
    "failed",
  ],
])(
  "an approved call is allowed, and its outcome is reported (%#)",
  async (after, status) => {
    const agent = await desk.agent();
    const env = { ...agent.env, HOME: scratch() };
    const push = bash("git push");
    const run = hook(push, env);
    const id = await agent.held();
    await desk.decide(id, "approve");
    expect((await run).decision).toBe("allow");

    await hook({ ...READ, ...after }, env);
    expect(await agent.status(id)).toBe("used");
    expect(await hook({ ...push, ...after }, env)).toMatchObject({
      code: 0,
      stdout: "",
    });
    expect(await agent.status(id)).toBe(status);
  },
);

test("a repeat in other words collects the approval, and the next push asks afresh", async () => {
  const agent = await desk.agent();
  const env = { ...agent.env, HOME: scratch() };
  const push = (description, timeout) =>
    hook(bash("git push", { description, timeout }), env, ["--wait", "0"]);
  const first = await push("Push the fix", 1000);
  expect(first.decision).toBe("deny");
  expect(first.reason).toMatch(/Still pending.*repeat the same call later/s);
  const id = await agent.held();
  await desk.decide(id, "approve");
  expect((await push("Try the push again", 2000)).decision).toBe("allow");
  expect((await push("Push the fix", 1000)).reason).toContain("Still pending");
  expect(await agent.held()).not.toBe(id);
});

test("a wait goes on across a restart of the desk", async () => {
  const agent = await desk.agent();
  const run = hook(bash("npm publish"), agent.env);
  const id = await agent.held();
  await desk.restart();
  await desk.decide(id, "approve");
  expect((await run).decision).toBe("allow");
});

test("a call over the size limit is refused by the limit's name", async () => {
  const { env } = await desk.agent();
  const write = toolEvent("Write", {
    file_path: "/a",
    content: "x".repeat(8_000_000),
  });
  expect(await hook(write, env)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("1 MiB"),
  });
});

test("a new session hears how to reach a person, and of open calls and answered findings", async () => {
  const agent = await desk.agent();
  const client = new DeskClient(agent);
  await client.report("questions", [
    { title: "Keep the old API?" },
    { title: "Which font?" },
  ]);
  const first = (await hook(SESSION_START, agent.env)).output.additionalContext;
  expect(first.split("\n")).toEqual([
    expect.stringContaining(' add "TITLE"'),
    expect.stringContaining(' ask "QUESTION"'),
    expect.stringContaining("reaches this session"),
  ]);

  await hook(bash("git push"), agent.env, ["--wait", "0"]);
  await desk.decide(await agent.held(), "approve");
  await hook(bash("npm publish"), agent.env, ["--wait", "0"]);
  const findings = await client.findings("questions");
  await desk.decide(
    findings.find(({ title }) => /API/.test(title)).id,
    "resolve",
    "Until March",
  );

  const { output } = await hook(SESSION_START, agent.env);
  expect(output.hookEventName).toBe("SessionStart");
  expect(output.additionalContext).toMatch(
    /approved: claude.Bash .*git push.*\n.*pending: .*npm publish/,
  );
  expect(output.additionalContext).toContain(
    '"Keep the old API?" was resolved by lead: "Until March"',
  );
  expect(output.additionalContext).not.toContain("font");
});
