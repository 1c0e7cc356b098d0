// A git repository and a fresh HOME, in which hooks are installed for a running desk.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { launch, launchDesk, scratch } from "../../adapters/agent/bin.ts";

export const CLAUDE_FILE = ".claude/settings.local.json";

export function put(file, value) {
  mkdirSync(dirname(file), { recursive: true });
  const isText = typeof value === "string" || Buffer.isBuffer(value);
  writeFileSync(file, isText ? value : JSON.stringify(value));
}

export const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

/** Its PATH has git and a stand-in for `claude`, so no coding agent of this machine is ever started. */
export function repository(service, HOME = scratch()) {
  const [base, PATH] = [scratch(), scratch()];
  const program = (name, script) =>
    writeFileSync(join(PATH, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  for (const name of ["git", "redis-server"])
    program(name, `PATH='${process.env.PATH}' exec ${name} "$@"`);
  program("claude", "echo 2.1.358");
  const env = {
    ...service.env,
    HOME,
    PATH,
    DESK_CONFIG: join(service.dir, "desk.yaml"),
    CLAUDE_CODE_MANAGED_SETTINGS_PATH: join(HOME, "managed"),
    GEMINI_CLI_SYSTEM_SETTINGS_PATH: join(HOME, "managed/gemini.json"),
  };
  const main = join(base, "the shop");
  const git = (...args) =>
    execFileSync("git", args, { cwd: main, env, stdio: "pipe" }).toString();
  put(join(HOME, ".gitconfig"), "[user]\nname = Dev\nemail = dev@example.com");
  put(join(HOME, ".gemini/trustedFolders.json"), { "/": "TRUST_FOLDER" });
  put(join(main, "src/a.ts"), "");
  const commit = (...files) => {
    git("add", "--force", ...files);
    git("commit", "--message", "Add files");
  };
  git("init");
  commit("src");

  const desk = (args, { cwd = main, input = "", more = {} } = {}) =>
    launchDesk(args, { cwd, env: { ...env, ...more }, input }).ended;
  return {
    HOME,
    PATH,
    main,
    git,
    commit,
    desk,
    worktree(name) {
      git("worktree", "add", join(base, name));
      return join(base, name);
    },
    async install(agent, flags = [], options = {}) {
      const args = ["hook", agent, "--install", "--json", ...flags];
      const { code, stdout, stderr } = await desk(args, options);
      expect(code, stderr).toBe(0);
      const installed = JSON.parse(stdout);
      return { ...installed, token: readJson(installed.credentials).token };
    },
    /** Doctor's lines about hooks. */
    async doctor(options = {}) {
      const { stdout } = await desk(["doctor", "--json"], options);
      return JSON.parse(stdout)
        .checks.filter(({ name }) => name.endsWith(" hook"))
        .map(({ result, found, fix = "" }) => `${result}: ${found} ${fix}`)
        .join("\n");
    },
    /** Has Claude Code's hook hold a call, and leave it on the desk. */
    async hold(command, cwd = main) {
      const [{ hooks }] = readJson(join(main, CLAUDE_FILE)).hooks.PreToolUse;
      const event = { hook_event_name: "PreToolUse", tool_name: "Bash", cwd };
      const input = JSON.stringify({ ...event, tool_input: { command } });
      const args = ["-c", hooks[0].command];
      const run = await launch("/bin/sh", args, { cwd, env, input }).ended;
      expect(run.stdout).toContain("pending");
    },
  };
}
