// The user's own desk under a fresh HOME, a project beside it, and stand-ins for the service managers.
import {
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import {
  isAlive,
  recordedProcesses,
} from "../../../cli/background/processes.ts";
import { BIN, launch, scratch } from "../../adapters/agent/bin.ts";
import { freePort } from "../../support/redis.mjs";

export function writeProgram(file, script) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

export async function ownDesk({ home = "home", env: more = {} } = {}) {
  const top = scratch();
  const [HOME, project, bin] = [home, "project", "bin"].map((name) => {
    mkdirSync(join(top, name));
    return join(top, name);
  });
  const DESK_PORT = String(await freePort());
  const env = { HOME, DESK_PORT, PATH: `${bin}:${process.env.PATH}`, ...more };
  const state = join(
    env.XDG_STATE_HOME ?? join(HOME, ".local/state"),
    "decision-desk",
  );
  const config = join(
    env.XDG_CONFIG_HOME ?? join(HOME, ".config"),
    "decision-desk",
  );
  const calls = join(top, "calls");

  const it = {
    ...{ top, HOME, project, bin, env, state, config },
    url: `http://127.0.0.1:${DESK_PORT}`,
    spawn: (args, options = {}) =>
      launch(options.node ?? process.execPath, [options.bin ?? BIN, ...args], {
        cwd: project,
        input: "",
        ...options,
        env: { ...env, ...options.env },
      }),
    desk: (args, options) => it.spawn(args, options).ended,
    async succeed(args, options) {
      const result = await it.desk(args, options);
      expect(result.code, result.stderr).toBe(0);
      return result.stdout;
    },

    /** Both managers note their arguments, and then run the script. */
    manager(script) {
      for (const name of ["systemctl", "launchctl"])
        writeProgram(join(bin, name), `echo "$*" >> '${calls}'\n${script}`);
    },
    managerCalls: () => (existsSync(calls) ? readFileSync(calls, "utf8") : ""),

    hookCommand(event = "PreToolUse") {
      const file = join(project, ".claude/settings.local.json");
      const { hooks } = JSON.parse(readFileSync(file, "utf8"));
      return hooks[event][0].hooks[0].command;
    },
    /** As Claude Code runs it, in an environment that knows nothing of the desk. */
    spawnHook(tool_name, tool_input, agentEnv = {}) {
      const event = {
        hook_event_name: "PreToolUse",
        session_id: "s",
        tool_use_id: "t",
        cwd: project,
        tool_name,
        tool_input,
      };
      return launch("/bin/sh", ["-c", it.hookCommand()], {
        cwd: project,
        env: { HOME, ...agentEnv },
        input: JSON.stringify(event),
      });
    },
    read: (agentEnv) =>
      it.spawnHook("Read", { file_path: join(project, "a.txt") }, agentEnv)
        .ended,

    running: () => recordedProcesses(env).filter(isAlive),
    redisPid: () => Number(readFileSync(join(state, "data/redis.pid"), "utf8")),
    log: () => readFileSync(join(state, "logs/decision-desk.log"), "utf8"),
    async kill() {
      for (const { pid } of it.running()) process.kill(pid, "SIGKILL");
      await expect.poll(it.running).toEqual([]);
    },
  };
  it.manager("exit 1");
  onTestFinished(async () => {
    await it.kill();
    const pidFile = join(state, "data/redis.pid");
    if (existsSync(pidFile)) process.kill(it.redisPid(), "SIGKILL");
    rmSync(pidFile, { force: true });
  });
  return it;
}

/** The same, with Claude Code's hook installed and nothing running. */
export async function hookedDesk(options) {
  const it = await ownDesk(options);
  await it.succeed(["init", "--claude-code"]);
  return it;
}

export const ALLOWED = { code: 0, stdout: "", stderr: "" };
