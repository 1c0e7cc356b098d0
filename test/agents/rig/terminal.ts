// A real terminal, in a tmux server of the test's own.
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { startTimeOf } from "../../../cli/background/processes.ts";
import { scratch } from "../../adapters/agent/bin.ts";

/** An agent takes quick keys for a paste, and ignores those that come just as a dialog opens. */
const PAUSE_MS = 600;

export function openTerminal(command, cwd, env) {
  const server = ["-f", "/dev/null", "-S", join(scratch(), "tmux")];
  const options = {
    cwd,
    env: { ...env, TERM: "xterm", LANG: "C.UTF-8" },
    encoding: "utf8",
  };
  const tmux = (...args) => execFileSync("tmux", [...server, ...args], options);
  const pid = Number(
    tmux(
      "new-session",
      "-dPF",
      "#{pane_pid}",
      "-x",
      "160",
      "-y",
      "50",
      ...command,
    ),
  );

  const screen = () =>
    spawnSync("tmux", [...server, "capture-pane", "-p"], options).stdout;
  async function press(...keys) {
    for (const key of keys) {
      await sleep(PAUSE_MS);
      tmux("send-keys", key);
    }
  }
  return {
    screen,
    press,
    type: (text) => press(text, "Enter"),
    shows: (text) => expect.poll(screen, { timeout: 90_000 }).toMatch(text),
    /** The agent writes to its home as it exits, so this waits for that. */
    async close() {
      spawnSync("tmux", [...server, "kill-server"], options);
      await expect.poll(() => startTimeOf(pid)).toBeUndefined();
    },
  };
}
