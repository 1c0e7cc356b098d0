import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { STARTER, workspace } from "../policy/starter.ts";
import { makeService } from "../support/service.mjs";

const folder = mkdtempSync(join(tmpdir(), "transcripts-"));
function write(name, lines) {
  const texts = lines.map((one) => (one.trim ? one : JSON.stringify(one)));
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), `\uFEFF${texts.join("\r\n")}`);
  return join(folder, name);
}

const turn = (id, name, input, more) => ({
  type: "assistant",
  sessionId: "one",
  cwd: "/home/dev/app",
  gitBranch: "feature/login",
  message: {
    content: [
      { type: "text", text: "A line\u2028and another" },
      { type: "tool_use", id, name, input },
    ],
  },
  ...more,
});
const push = { command: "git push" };
const inSrc = { cwd: "/home/dev/app/src" };

let service;
const tried = (...args) => service.desk(["policy", "try", STARTER, ...args]);
beforeAll(async () => {
  service = await makeService();
});
afterAll(async () => {
  rmSync(folder, { recursive: true });
  await service.close();
});

it("counts transcripts by session and by cause", async () => {
  write("projects/app/one.jsonl", [
    { type: "summary", summary: "Login" },
    turn("1", "Bash", push),
    turn("2", "Bash", push, { gitBranch: "main" }),
    turn("3", "Edit", { file_path: "/home/dev/app/README.md" }, inSrc),
    "",
    '{"type":"assistant","message":{"cont',
  ]);
  write("projects/app/one/subagents/agent-a.jsonl", [
    turn("4", "mcp__linear__get_issue", {}, { isSidechain: true }),
    turn("5", "Bash", { command: "desk approve c_1" }, inSrc),
  ]);
  write("projects/app/two.jsonl", [
    turn("1", "Bash", push),
    turn("6", "Read", { file_path: "/etc/hosts" }, { sessionId: "two" }),
  ]);
  write("projects/app/notes.md", ["no transcript"]);
  const { code, stdout, stderr } = await tried(
    join(folder, "projects"),
    "--json",
  );
  expect(code).toBe(0);
  expect(stderr).toMatch(/^\S+one.jsonl:6 is skipped/);
  expect(JSON.parse(stdout)).toMatchObject({
    ...{ calls: 6, allowed: 3, asked: 2, blocked: 1, skipped: 1 },
    sessions: [
      { session: "one", calls: 5, asked: 2, project: "/home/dev/app" },
      { session: "two", calls: 1, asked: 0 },
    ],
    causes: [
      { cause: "share", what: "git push", count: 1 },
      { cause: "ship", what: "git push", count: 1 },
      { cause: "gate", verdict: "block" },
    ],
  });
});

it("reads JSON Lines of calls, and masks its examples", async () => {
  const call = (command) => ({
    connector: "claude",
    action: "Bash",
    args: { command },
    workspace,
  });
  const file = write("calls.jsonl", [
    call("ls"),
    call("frob --password=hunter22x \u001b[2J"),
  ]);
  const { stdout } = await tried(file);
  expect(stdout).toMatch(
    /^2 calls in 1 session: 1 \(50.0%\) would run unasked/,
  );
  expect(stdout).toContain("frob --password=[masked");
  expect(stdout).not.toContain("hunter22x");
  expect(stdout).not.toContain("\u001b");
});

it("refuses a path with no calls, or that is not there", async () => {
  expect(await tried(write("empty.jsonl", []))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("There are no calls in"),
  });
  expect(await tried("nowhere")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("nowhere: there is no such file"),
  });
});

const result = async (...args) =>
  JSON.parse((await tried(...args, "--json")).stdout);
const stopped = ({ causes }) =>
  causes.flatMap(({ examples }) => examples.map(({ call }) => call)).sort();

it("reads Codex's calls once each, whether they are direct or made from a script", async () => {
  const cwd = "/home/dev/app";
  const response = (type, call_id, more) => ({
    type: "response_item",
    payload: { type, call_id, ...more },
  });
  const ended = (type, id, more) => ({
    type: "event_msg",
    payload: { type: "item_completed", item: { type, id, ...more } },
  });
  const ran = (id, text) =>
    ended("CommandExecution", id, {
      command: ["/bin/bash", "-lc", text],
      cwd: `file://${cwd}`,
    });
  const script = (id, input) =>
    response("custom_tool_call", id, { name: "exec", input });
  const file = write("rollout.jsonl", [
    {
      type: "session_meta",
      payload: { id: "one", cwd, git: { branch: "main" } },
    },
    response("function_call", "1", {
      name: "exec_command",
      arguments: '{"cmd":"git push"}',
    }),
    ran("1", "git push"),
    script("2", 'await tools.exec_command({cmd: "npm publish"})'),
    script("3", 'await tools.exec_command({"cmd":"ls"})'),
    ran("exec-1", "/home/dev/launchers/sandbox run 0123456789abcdef 'ls'"),
    script("4", "for (const cmd of all) await tools.exec_command({ cmd })"),
    ran("exec-2", "cat ~/.ssh/id_rsa"),
    ended("FileChange", "exec-3", {
      changes: { [`${cwd}/a.ts`]: { type: "add" } },
    }),
    ended("McpToolCall", "exec-4", {
      server: "linear",
      tool: "get_issue",
      arguments: {},
    }),
    response("function_call", "5", { name: "write_stdin", arguments: "{}" }),
  ]);
  const counts = await result(file);
  expect(counts).toMatchObject({ calls: 6, allowed: 3, skipped: 0 });
  expect(stopped(counts)).toEqual([
    "cat ~/.ssh/id_rsa",
    "git push",
    "npm publish",
  ]);
});

it("reads what opencode exports, and passes over other JSON files in a folder", async () => {
  const part = (callID, tool, input) => ({
    type: "tool",
    sessionID: "ses_1",
    callID,
    tool,
    state: { status: "completed", input },
  });
  const parts = [
    part("1", "write", { filePath: "/home/dev/app/a.ts" }),
    part("2", "bash", { command: "touch a", workdir: "../other" }),
    part("3", "linear_get_issue", {}),
  ];
  const exported = {
    info: { id: "ses_1", directory: "/home/dev/app" },
    messages: [{ info: { sessionID: "ses_1" }, parts }],
  };
  write("opencode/one.json", [JSON.stringify(exported, null, 2)]);
  write("opencode/settings.json", [JSON.stringify({ theme: "x" }, null, 2)]);
  const counts = await result(join(folder, "opencode"));
  expect(counts).toMatchObject({ calls: 3, allowed: 2, skipped: 0 });
  expect(stopped(counts)).toEqual(["touch a"]);
});

it("with --sandboxed, judges commands as the sandbox's hook has them judged", async () => {
  const file = write("unlisted.jsonl", [
    turn("1", "Bash", { command: "frobnicate src" }),
    turn("2", "Bash", { command: "DESK_SANDBOX=off frobnicate src" }),
  ]);
  expect(await result(file)).toMatchObject({ allowed: 0 });
  expect(await result(file, "--sandboxed")).toMatchObject({ allowed: 1 });
});

it("follows a session's checkouts where its transcript names no branch", async () => {
  const commands = ["git push", "git switch -c fix/tax", "git push"];
  const file = write(
    "branches.jsonl",
    commands.map((command, at) =>
      turn(`${at}`, "Bash", { command }, { gitBranch: undefined }),
    ),
  );
  const { causes } = await result(file);
  expect(causes.map(({ cause, count }) => [cause, count])).toEqual([
    ["ship", 1],
    ["share", 1],
  ]);
});

it("knows the worktrees and the agent's folder that a transcript shows", async () => {
  const edit = (id, file_path, more) => turn(id, "Edit", { file_path }, more);
  const inWorktree = { cwd: "/home/dev/worktrees/app/fix", sessionId: "two" };
  const file = write("worktrees.jsonl", [
    turn("1", "Bash", { command: "git worktree add -b tax ../app-tax" }),
    edit("2", "/home/dev/app-tax/a.ts"),
    edit("3", "/home/dev/app/a.ts", inWorktree),
    edit("4", "/home/dev/.claude-work/projects/-home-dev-app/memory/a.md"),
    edit("5", "/home/dev/other/a.ts"),
  ]);
  const edits = stopped(await result(file)).filter((one) => /\.\w+$/.test(one));
  expect(edits).toEqual([expect.stringContaining("/home/dev/other/a.ts")]);
});
