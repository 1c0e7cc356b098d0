import { once } from "node:events";
import { STOP_SIGNALS } from "../../../adapters/agent/child.ts";
import {
  connectionFrom,
  deskUrlFrom,
} from "../../../adapters/agent/client/connection.ts";
import { parseWait } from "../../../adapters/agent/client/wait.ts";
import { serveStdio, stdioServer } from "../../../adapters/agent/mcp/stdio.ts";
import { invalid, type McpOptions } from "./options.ts";

async function signIn({ url, clientId, scope, callbackPort }: McpOptions) {
  if (!url)
    invalid("--login needs --url, such as https://mcp.example.com/mcp.");
  const client_secret = process.env.MCP_CLIENT_SECRET?.trim() || undefined;
  const client = clientId ? { client_id: clientId, client_secret } : undefined;
  const { login } = await import("../../../adapters/agent/mcp/remote/login.ts");
  const file = await login(url, { client, scope, port: callbackPort ?? 0 });
  console.log(`Signed in to ${url.origin}. To sign out, delete ${file}`);
}

async function serverOf([program, ...args]: string[], options: McpOptions) {
  const { url, header: headers } = options;
  if (url && program === undefined) {
    const { remoteServer } = await import(
      "../../../adapters/agent/mcp/remote/server.ts"
    );
    return remoteServer({ url, headers });
  }
  if (url || program === undefined)
    invalid("Name one server: either --url URL, or its command after --.");
  if (program === "") invalid("The command is empty.");
  if (headers) invalid("--header needs --url.");
  return stdioServer([program, ...args]);
}

export async function runMcp(command: string[], options: McpOptions) {
  if (options.login) return signIn(options);
  if ((options.scope ?? options.clientId ?? options.callbackPort) !== undefined)
    invalid("--scope, --client-id and --callback-port need --login.");
  const { connector = "", account, again, acceptEdits } = options;
  if (!/^[^.]{1,200}$/.test(connector))
    invalid("--connector needs a short name with no dot, such as files.");
  const call = { connector, account, again, accepts_edits: acceptEdits };
  const waitMs = parseWait(options.wait);
  const open = await serverOf(command, options);
  if (!options.listen) {
    const connection = connectionFrom();
    process.exitCode = await serveStdio(open, { call, waitMs, connection });
    return;
  }

  const { listen } = await import(
    "../../../adapters/agent/mcp/listen/listen.ts"
  );
  // Each session's server process adds its own signal listeners.
  process.setMaxListeners(0);
  const deskUrl = deskUrlFrom();
  const gate = await listen(open, { ...options.listen, deskUrl, call, waitMs });
  const stopped = Promise.race(STOP_SIGNALS.map((name) => once(process, name)));
  console.log(`The gate for ${connector} is at ${gate.url}`);
  await stopped;
  await gate.close();
}
