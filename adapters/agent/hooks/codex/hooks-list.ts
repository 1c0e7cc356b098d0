import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { objectIn } from "../../../../src/input/json.ts";
import { MINUTE } from "../../../../src/time/duration.ts";

export interface ListedHook {
  key: string;
  command?: string;
  enabled?: boolean;
  currentHash: string;
  trustStatus: string;
}

/** Asks Codex's app server which hooks it finds in a folder. Undefined if the server does not answer. */
export async function listHooks(
  cwd: string,
  env = process.env,
): Promise<ListedHook[] | undefined> {
  const server = spawn("codex", ["app-server"], {
    cwd,
    env,
    stdio: ["pipe", "pipe", "ignore"],
  });
  const input = server.stdout;
  const signal = AbortSignal.timeout(MINUTE);
  server.on("error", () => {}).stdin.on("error", () => {});
  const clientInfo = { name: "decision-desk", version: "1" };
  for (const message of [
    { id: 1, method: "initialize", params: { clientInfo } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [cwd] } },
  ]) {
    server.stdin.write(`${JSON.stringify(message)}\n`);
  }
  try {
    for await (const line of createInterface({ input, signal })) {
      const reply = objectIn(line);
      if (reply?.id === 2) return Object(reply.result).data?.[0]?.hooks;
    }
    return undefined;
  } finally {
    server.stdin.end();
    server.kill();
  }
}
