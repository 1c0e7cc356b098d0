// A git checkout and a fresh HOME, in which a pinned agent runs behind the installed hook.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { BIN, launchDesk, ROOT, scratch } from "../../adapters/agent/bin.ts";
import { freePort } from "../../support/redis.mjs";
import { AGENTS } from "./agents.mjs";
import { startModel } from "./model.mjs";
import { openTerminal } from "./terminal.ts";

const PINNED = join(ROOT, "scripts/agents/node_modules/.bin");
const FILESYSTEM = join(
  ROOT,
  "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js",
);

const addresses = Object.values(networkInterfaces()).flat();
if (addresses.some(({ internal }) => !internal))
  throw new Error("Use `npm run test:agents`, which cuts off the network.");

function checkout(name, deskEnv) {
  const agent = AGENTS[name];
  const top = scratch();
  const [project, home, TMPDIR] = ["project", "home", "tmp"].map((one) =>
    mkdirSync(join(top, one), { recursive: true }),
  );
  const bin = mkdirSync(join(top, "bin"), { recursive: true });
  symlinkSync(BIN, join(bin, "desk"));
  const PATH = `${bin}:${PINNED}:${dirname(process.execPath)}:/usr/bin:/bin`;
  const env = { PATH, HOME: home, TMPDIR, SHELL: "/bin/bash", ...agent.env };
  const git = (...args) =>
    execFileSync("git", args, { cwd: project, env, encoding: "utf8" });
  git("init", "--quiet");
  const command = (args, more = {}, input = "") =>
    launchDesk(args, {
      cwd: project,
      env: { ...env, ...deskEnv, ...more },
      input,
    }).ended;

  return {
    top,
    project,
    home,
    git,
    command,
    has: (file) => existsSync(join(project, file)),
    trust: (folder = project) => agent.trust?.({ project: folder, home, env }),
    async doctor(more = {}) {
      const { checks } = JSON.parse(
        (await command(["doctor", "--json"], more)).stdout,
      );
      return checks.find((check) => check.name.endsWith(" hook"));
    },
    /** Starts the agent in a terminal. */
    async open(calls, args = []) {
      const model = await startModel(calls);
      const start = agent.start(model.url, undefined, home);
      const typed = agent.interactive({ project, home, start });
      const command = [join(PINNED, agent.program), ...typed, ...args];
      const all = { ...env, PWD: project, ...start.env };
      const terminal = openTerminal(command, project, all);
      onTestFinished(async ({ task }) => {
        if (task.result.state === "fail")
          console.log(terminal.screen(), model.told);
        await terminal.close();
        model.close();
      });
      await terminal.shows(agent.ready);
      return { ...model, ...terminal };
    },
    async run(
      calls,
      { server, args = [], cwd = project, edit = (all) => all } = {},
    ) {
      const model = await startModel(calls);
      const start = agent.start(model.url, server, home);
      const child = spawn(
        join(PINNED, agent.program),
        edit([...start.args, ...args]),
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

/** With the user's own desk, which is not running yet. */
export async function ownDeskProject(name) {
  const it = checkout(name, { DESK_PORT: String(await freePort()) });
  onTestFinished(() => it.command(["stop"]));
  const { code, stderr } = await it.command(["init", `--${name}`]);
  expect(code, stderr).toBe(0);
  return it;
}

/** Has each launcher load the recorder into its hook. */
function recordEvents(home) {
  const folder = join(home, ".config/decision-desk/launchers");
  const recorder = join(ROOT, "test/agents/rig/record.cjs");
  for (const name of readdirSync(folder)) {
    const text = readFileSync(join(folder, name), "utf8");
    writeFileSync(
      join(folder, name),
      text.replace(/exec "\$\w+"/g, `$& --require ${recorder}`),
    );
  }
}

export async function gatedProject(desk, name, flags = []) {
  const account = await desk.agent();
  const it = checkout(name, { DESK_URL: account.url });
  const install = [
    "hook",
    name,
    "--install",
    "--token-stdin",
    "--json",
    ...flags,
  ];
  const { code, stdout, stderr } = await it.command(install, {}, account.token);
  expect(code, stderr).toBe(0);
  if (process.env.RECORD && flags.length === 0) recordEvents(it.home);

  return {
    ...account,
    ...it,
    // An agent can take a minute to start.
    held: () => vi.waitFor(account.held, { timeout: 150_000 }),
    installed: JSON.parse(stdout),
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
        it.project,
      ],
      env: account.env,
    },
  };
}
