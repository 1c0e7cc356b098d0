import { strictEqual } from "node:assert";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { figure, inParallel, inTurn, report, timed } from "./rig/measure.mjs";
import { startDesk } from "./rig/service.mjs";
import { openWire } from "./rig/wire.mjs";

const inProject = (path) =>
  fileURLToPath(new URL(`../${path}`, import.meta.url));
const BIN = inProject("dist/cli/desk.cjs");
const FILESYSTEM = inProject(
  "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js",
);

/** The command that Claude Code would run in a shell. */
function installedHook(env) {
  const install = "hook claude-code --install --user --token-stdin --json";
  const { stdout } = spawnSync(process.execPath, [BIN, ...install.split(" ")], {
    env,
    cwd: env.HOME,
    input: env.DESK_TOKEN,
  });
  const { hooks } = JSON.parse(readFileSync(JSON.parse(stdout).settings));
  return hooks.PreToolUse[0].hooks[0].command;
}

async function hook(env) {
  const input = JSON.stringify({
    hook_event_name: "PreToolUse",
    session_id: "bench",
    cwd: "/home/dev/app",
    // sandbox.mjs times a shell command.
    tool_name: "Read",
    tool_input: { file_path: "/home/dev/app/README.md" },
  });
  const shell = (line) => () =>
    timed(() => {
      const { status, stdout } = spawnSync(line, { env, input, shell: true });
      strictEqual(`${status}${stdout}`, "0");
    });
  const wire = await openWire(env.DESK_URL);
  const path = "/v1/hooks/claude-code?root=/home/dev/app";
  const post = async () =>
    strictEqual(await wire.post(path, env.DESK_TOKEN, input, 200), "{}");
  const ms = await inTurn(
    {
      bare: shell(`"${process.execPath}" -e 0`),
      hook: shell(installedHook(env)),
      http: () => timed(post),
    },
    101,
  ).finally(wire.close);
  report("the HTTP hook on an allowed call over node -e 0", ms.http / ms.bare, {
    atMost: 0.2,
    from: `${figure(ms.http)} and ${figure(ms.bare)} ms`,
  });
  report("the hook on an allowed call over node -e 0", ms.hook / ms.bare, {
    atMost: 1.8,
    from: `${figure(ms.hook)} and ${figure(ms.bare)} ms`,
  });
}

async function proxy(env, folder) {
  const server = [FILESYSTEM, folder];
  const gated = [
    BIN,
    "mcp",
    "--connector",
    "files",
    "--",
    process.execPath,
    ...server,
  ];
  const read = {
    name: "read_text_file",
    arguments: { path: join(folder, "desk.yaml") },
  };
  const clients = [];
  const reads = async (args) => {
    const client = new Client({ name: "bench", version: "1" });
    clients.push(client);
    const command = process.execPath;
    await client.connect(
      new StdioClientTransport({ command, args, env, stderr: "ignore" }),
    );
    const call = async () =>
      strictEqual((await client.callTool(read)).isError, undefined);
    return async () => (await timed(() => inParallel(500, 1, call))) / 500;
  };
  try {
    const ms = await inTurn({
      direct: await reads(server),
      gated: await reads(gated),
    });
    report(
      "an allowed MCP read through the proxy over direct",
      ms.gated / ms.direct,
      {
        from: `${figure(ms.gated - ms.direct)} ms added to ${figure(ms.direct)}`,
      },
    );
  } finally {
    for (const client of clients) await client.close();
  }
}

export async function run() {
  const policy = readFileSync(inProject("policies/claude-code.yaml"), "utf8");
  const desk = await startDesk({ policy });
  // Nothing else is passed on: NODE_EXTRA_CA_CERTS slows every start of Node, which would flatter the hook.
  const env = {
    HOME: desk.service.dir,
    DESK_URL: desk.url,
    DESK_TOKEN: desk.agent,
  };
  try {
    await hook(env);
    await proxy(env, desk.service.dir);
  } finally {
    await desk.close();
  }
}
