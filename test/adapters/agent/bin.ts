// The installed `desk` command, as a process with a home and a folder of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const BIN = join(ROOT, "dist/cli/desk.cjs");

export function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "desk-agent-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** With `input`, standard input is written and closed. */
export function launch(program, args, { env, cwd = scratch(), input } = {}) {
  const child = spawn(program, args, {
    cwd,
    env: { PATH: process.env.PATH, HOME: cwd, ...env },
  });
  onTestFinished(() => void child.kill());
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (chunk) => {
      output[name] += chunk;
    });
  }
  child.stdin.on("error", () => {});
  if (input !== undefined) child.stdin.end(input);
  const ended = once(child, "close").then(([code]) => ({ code, ...output }));
  return { child, output, ended };
}

export function launchDesk(args, options) {
  return launch(process.execPath, [BIN, ...args], options);
}
