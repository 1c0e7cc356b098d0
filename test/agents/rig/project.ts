// A git checkout and a fresh HOME, in which a pinned agent runs behind the installed hook.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { BIN, launchDesk, ROOT, scratch } from "../../adapters/agent/bin.ts";
import { AGENTS } from "./agents.mjs";
import { startModel } from "./model.mjs";

const PINNED = join(ROOT, "scripts/agents/node_modules/.bin");
const FILESYSTEM = join(
  ROOT,
  "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js",
);

const addresses = Object.values(networkInterfaces()).flat();
if (addresses.some(({ internal }) => !internal))
  throw new Error("Use `npm run test:agents`, which cuts off the network.");

export async function gatedProject(desk, name, flags = []) {
  const agent = AGENTS[name];
  const top = scratch();
  const [project, home, TMPDIR] = ["project", "home", "tmp"].map((one) =>
    mkdirSync(join(top, one), { recursive: true }),
  );
  const PATH = `${PINNED}:${dirname(process.execPath)}:/usr/bin:/bin`;
  const env = { PATH, HOME: home, TMPDIR, SHELL: "/bin/bash", ...agent.env };
  const git = (...args) =>
    execFileSync("git", args, { cwd: project, env, encoding: "utf8" });
  git("init", "--quiet");
  const account = await desk.agent();
  const command = (args, more = {}, input = "") =>
    launchDesk(args, {
      cwd: project,
      env: { ...env, DESK_URL: account.url, ...more },
      input,
    }).ended;

  const install = [
    "hook",
    name,
    "--install",
    "--token-stdin",
    "--json",
    ...flags,
  ];
  const { code, stdout, stderr } = await command(install, {}, account.token);
  expect(code, stderr).toBe(0);
  const installed = JSON.parse(stdout);
  if (process.env.RECORD) {
    const text = readFileSync(installed.settings, "utf8");
    const recorder = join(ROOT, "test/agents/rig/record.cjs");
    writeFileSync(
      installed.settings,
      text.replaceAll(`${BIN} hook`, `--require ${recorder} $&`),
    );
  }

  return {
    ...account,
    // An agent can take a minute to start.
    held: () => vi.waitFor(account.held, { timeout: 150_000 }),
    top,
    project,
    home,
    installed,
    git,
    has: (file) => existsSync(join(project, file)),
    trust: () => agent.trust?.({ project, home, env }),
    /** The file server behind `desk mcp`, with the hook's own token. */
    proxy: {
      command: process.execPath,
      args: [
        BIN,
        "mcp",
        "--connector",
        "files",
        "--",
        process.execPath,
        FILESYSTEM,
        project,
      ],
      env: account.env,
    },
    async doctor(more = {}) {
      const { checks } = JSON.parse(
        (await command(["doctor", "--json"], more)).stdout,
      );
      return checks.find((check) => check.name.endsWith(" hook"));
    },
    async run(calls, { server, args = [], cwd = project } = {}) {
      const model = await startModel(calls);
      const start = agent.start(model.url, server, home);
      const child = spawn(
        join(PINNED, agent.program),
        [...start.args, ...args],
        {
          cwd,
          detached: true,
          stdio: ["ignore", "pipe", "pipe"],
          env: { ...env, PWD: cwd, ...start.env },
        },
      );
      let output = "";
      for (const stream of [child.stdout, child.stderr]) {
        stream.on("data", (chunk) => {
          output += chunk;
        });
      }
      onTestFinished(({ task }) => {
        if (task.result.state === "fail") console.log(output, model.told);
        if (child.exitCode === null && !child.signalCode)
          process.kill(-child.pid, "SIGKILL");
        model.close();
      });
      return { ...model, child, ended: once(child, "exit") };
    },
  };
}
