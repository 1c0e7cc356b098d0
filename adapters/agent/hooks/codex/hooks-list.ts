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

/** The hooks that Codex finds in a folder, as its own server tells them. Nothing if it cannot be asked. */
export async function listHooks(
  cwd: string,
  env = process.env,
): Promise<ListedHook[] | undefined> {
  const server = spawn("codex", ["app-server"], {
    cwd,
    env,
    stdio: ["pipe", "pipe", "ignore"],
  });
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
    for await (const line of createInterface({
      input: server.stdout,
      signal,
    })) {
      const reply = objectIn(line);
      if (reply?.id !== 2) continue;
      const result = reply.result as
        | { data?: { hooks?: ListedHook[] }[] }
        | undefined;
      return result?.data?.[0]?.hooks;
    }
    return undefined;
  } finally {
    server.stdin.end();
    server.kill();
  }
}
