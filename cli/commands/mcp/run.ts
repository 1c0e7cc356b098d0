import { once } from "node:events";
import { STOP_SIGNALS } from "../../../adapters/agent/child.ts";
import {
  connectionFrom,
  deskUrlFrom,
} from "../../../adapters/agent/client/connection.ts";
import type { OpenServer } from "../../../adapters/agent/mcp/server.ts";
import { serveStdio, stdioServer } from "../../../adapters/agent/mcp/stdio.ts";
import {
  gateOptionsOf,
  invalid,
  type McpOptions,
  parseHeader,
  parseListenAddress,
  parsePort,
  parseServerUrl,
} from "./options.ts";

async function signIn(options: McpOptions): Promise<void> {
  const { clientId: client_id, scope, callbackPort = "0" } = options;
  const url = parseServerUrl(options.url);
  const client_secret = process.env.MCP_CLIENT_SECRET?.trim() || undefined;
  const { login } = await import("../../../adapters/agent/mcp/remote/login.ts");
  const file = await login(url, {
    client: client_id ? { client_id, client_secret } : undefined,
    scope,
    port: parsePort("--callback-port", callbackPort),
    show: (page) => console.log(`Open this in a browser:\n${page.href}`),
  });
  console.log(`Signed in to ${url.origin}. To sign out, delete ${file}`);
}

async function serverOf(
  [program, ...args]: string[],
  options: McpOptions,
): Promise<OpenServer> {
  if ((program === undefined) === (options.url === undefined))
    invalid("Name one server: either --url URL, or its command after --.");
  if (program === "") invalid("The command is empty.");
  if (program !== undefined) {
    if (options.header) invalid("--header needs --url.");
    return stdioServer([program, ...args]);
  }
  const url = parseServerUrl(options.url);
  const headers = Object.fromEntries(options.header?.map(parseHeader) ?? []);
  const { remoteServer } = await import(
    "../../../adapters/agent/mcp/remote/server.ts"
  );
  return remoteServer({ url, headers });
}

async function serveHttp(
  open: OpenServer,
  address: string,
  options: McpOptions,
) {
  const settings = {
    ...gateOptionsOf(options),
    ...parseListenAddress(address),
    deskUrl: deskUrlFrom(),
  };
  const { listen } = await import(
    "../../../adapters/agent/mcp/listen/listen.ts"
  );
  // Each session's server process adds its own signal listeners.
  process.setMaxListeners(0);
  const gate = await listen(open, settings);
  const stopped = Promise.race(STOP_SIGNALS.map((name) => once(process, name)));
  console.log(`The gate for ${options.connector} is at ${gate.url}`);
  await stopped;
  await gate.close();
}

export async function runMcp(command: string[], options: McpOptions) {
  if (options.login) return signIn(options);
  if (options.scope ?? options.clientId ?? options.callbackPort)
    invalid("--scope, --client-id and --callback-port need --login.");
  const gate = gateOptionsOf(options);
  const open = await serverOf(command, options);
  if (options.listen !== undefined)
    return serveHttp(open, options.listen, options);
  const connection = connectionFrom();
  process.exitCode = await serveStdio(open, { ...gate, connection });
}
