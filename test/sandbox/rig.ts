// Plays a coding agent without the agent: it runs the installed hook, and starts commands as that agent does.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { launch, launchDesk, scratch } from "../adapters/agent/bin.ts";
import { freePort } from "../support/redis.mjs";
import { furnish, read } from "./scene.ts";

const quoted = (text) => `'${text.replaceAll("'", `'"'"'`)}'`;

const FORMATS = {
  "claude-code": { file: ".claude/settings.local.json", tool: "Bash" },
  codex: { file: ".codex/hooks.json", tool: "Bash" },
  gemini: { file: ".gemini/settings.json", tool: "run_shell_command" },
};

/** `desk` is a running service to use. Without one, the project gets the README's set-up. */
export async function developer({
  agent = "claude-code",
  desk,
  flags = [],
  variables = {},
  prepare,
} = {}) {
  const top = scratch();
  const [project, home] = ["project", "home"].map((one) =>
    mkdirSync(join(top, one), { recursive: true }),
  );
  const account = await desk?.agent();
  const address = account
    ? { DESK_URL: account.url }
    : { DESK_PORT: `${await freePort()}` };
  const PATH = `${home}/bin:${process.env.PATH}`;
  const env = { PATH, HOME: home, SHELL: "/bin/bash", ...variables };
  const git = (...args) =>
    execFileSync("git", args, {
      cwd: project,
      env,
      encoding: "utf8",
      stdio: "pipe",
    });
  const command = (args, input = "", more = {}) =>
    launchDesk(args, {
      cwd: project,
      env: { ...env, ...address, ...more },
      input,
    }).ended;
  git("init", "--quiet");
  const it = { top, project, home, env, git, command, account };
  const scene = furnish(it);
  await prepare?.(it);
  const installed = account
    ? await command(
        ["hook", agent, "--install", "--token-stdin", ...flags],
        account.token,
      )
    : await command(["init", `--${agent}`, ...flags]);
  expect(installed.code, installed.stderr).toBe(0);
  if (!account) onTestFinished(() => command(["stop"]));

  const { file, tool } = FORMATS[agent];
  const settings = JSON.parse(read(join(project, file)));
  const prefix = settings.env?.CLAUDE_CODE_SHELL_PREFIX;
  const [[before, [{ hooks }]]] = Object.entries(settings.hooks);
  const inAgent = { ...env, ...settings.env, CLAUDE_PID: "1234" };
  const start = (line, options) =>
    launch(...(prefix ? [prefix, [line]] : ["/bin/bash", ["-c", line]]), {
      cwd: project,
      env: inAgent,
      input: "",
      ...options,
    }).ended;
  let uses = 0;

  async function send(event) {
    const input = JSON.stringify({
      session_id: "one",
      cwd: project,
      permission_mode: "default",
      ...event,
    });
    const more = { CLAUDE_PROJECT_DIR: project };
    const { code, stdout, stderr } = await start(hooks[0].command, {
      input,
      env: { ...inAgent, ...more },
    });
    expect(code, stderr).toBe(0);
    const reply = stdout ? JSON.parse(stdout) : {};
    return { ...reply, ...reply.hookSpecificOutput };
  }

  /** Only asks. `run` then starts the command, or another text in its place. */
  async function ask(text, tool_name = tool, tool_input = { command: text }) {
    const use = { tool_name, tool_input, tool_use_id: `use-${++uses}` };
    const reply = await send({ hook_event_name: before, ...use });
    const given = (reply.updatedInput ?? reply.tool_input ?? tool_input)
      .command;
    async function run(line = given) {
      const whole = `true && eval ${quoted(line)} < /dev/null && pwd -P >| ${top}/cwd`;
      const { code, stdout, stderr } = await start(
        agent === "claude-code" ? whole : line,
      );
      return { code, output: stdout + stderr };
    }
    const isDenied = (reply.permissionDecision ?? reply.decision) === "deny";
    const refusal = isDenied
      ? (reply.permissionDecisionReason ?? reply.reason)
      : undefined;
    return { reply, refusal, use, run };
  }

  return {
    ...it,
    ...scene,
    installed,
    send,
    ask,
    start,
    has: (path) => existsSync(join(project, path)),
    /** What the model hears of a command. */
    async shell(text) {
      const { refusal, run } = await ask(text);
      return refusal ?? (await run()).output;
    },
  };
}
