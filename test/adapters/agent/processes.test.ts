import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, it, onTestFinished } from "vitest";
import { session } from "../../../adapters/agent/hooks/claude-code/session.ts";
import { ownProcessesIn } from "../../../adapters/agent/hooks/processes.ts";

const SERVE = `const server = require("node:net").createServer()
  .listen(0, "127.0.0.1", () => console.log(server.address().port))`;
const name = `server-${process.pid}`;

async function serve(suffix, env) {
  const child = spawn(process.execPath, ["-e", SERVE, name + suffix], { env });
  onTestFinished(() => void child.kill());
  const [port] = await once(child.stdout, "data");
  return { pid: child.pid, port: `port ${Number(port)}` };
}

it.runIf(process.platform === "linux")(
  "a process is the session's only if one of its commands started it",
  async () => {
    const ours = { CLAUDE_CODE_SESSION_ID: "one" };
    const all = await Promise.all([
      serve("-a", ours),
      serve("-b", { DESK_SESSION: "one" }),
      serve("-mcp", { ...ours, CLAUDE_PROJECT_DIR: "/home/dev/app" }),
      serve("-other", { DESK_SESSION: "two" }),
    ]);
    const command = `kill ${all.map(({ pid }) => pid).join(" ")}`;
    const searches = [
      ...all.map(({ port }) => port),
      ...[`line ${name}-a`, `line ${name}`, `line ${name}-none`, "name node"],
    ];

    expect(ownProcessesIn({ command, searches }, "one", session)).toEqual({
      processes: [all[0].pid, all[1].pid],
      process_searches: [all[0].port, all[1].port, `line ${name}-a`],
    });
  },
);
