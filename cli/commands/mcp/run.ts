import { once } from "node:events";
import { STOP_SIGNALS } from "../../../adapters/agent/child.ts";
import {
  connectionFrom,
  deskUrlFrom,
} from "../../../adapters/agent/client/connection.ts";
import { proxy } from "../../../adapters/agent/mcp/proxy.ts";
import { readHeaders } from "../../../adapters/agent/mcp/remote/headers.ts";
import {
  type OpenServer,
  stdioServer,
} from "../../../adapters/agent/mcp/server.ts";
import { Refusal } from "../../../src/refusal.ts";
import {
  gateOptionsOf,
  type McpOptions,
  placeOf,
  portOf,
  serverUrlOf,
} from "./options.ts";

async function signIn(options: McpOptions): Promise<void> {
  const { clientId: client_id, scope, callbackPort = "0" } = options;
  const url = serverUrlOf(options);
  const client_secret = process.env.MCP_CLIENT_SECRET?.trim() || undefined;
  const { login } = await import("../../../adapters/agent/mcp/remote/login.ts");
  const file = await login(url, {
    client: client_id ? { client_id, client_secret } : undefined,
    scope,
    port: portOf("--callback-port", callbackPort),
    show: (page) => console.log(`Open this in a browser:\n${page.href}`),
  });
  console.log(`Signed in to ${url.origin}. To sign out, delete ${file}`);
}

async function serverOf(
  [program, ...args]: string[],
  options: McpOptions,
): Promise<OpenServer> {
  if ((program === undefined) === (options.url === undefined)) {
    throw new Refusal(
      "invalid",
      "Name one server: either --url URL, or its command after --.",
    );
  }
  if (program === "") throw new Refusal("invalid", "The command is empty.");
  if (program !== undefined) {
    if (options.header) throw new Refusal("invalid", "--header needs --url.");
    return stdioServer([program, ...args]);
  }
  const remote = {
    url: serverUrlOf(options),
    headers: readHeaders(options.header ?? []),
  };
  const { remoteServer } = await import(
    "../../../adapters/agent/mcp/remote/server.ts"
  );
  return remoteServer(remote);
}

async function serve(open: OpenServer, place: string, options: McpOptions) {
  const listening = {
    ...gateOptionsOf(options),
    ...placeOf(place),
    deskUrl: deskUrlFrom(),
  };
  const { listen } = await import(
    "../../../adapters/agent/mcp/listen/listen.ts"
  );
  // Each session's server process listens for signals.
  process.setMaxListeners(0);
  const gate = await listen(open, listening);
  const stopped = Promise.race(STOP_SIGNALS.map((name) => once(process, name)));
  console.log(`The gate for ${options.connector} is at ${gate.url}`);
  await stopped;
  await gate.close();
}

export async function runMcp(command: string[], options: McpOptions) {
  if (options.login) return signIn(options);
  if (options.scope ?? options.clientId ?? options.callbackPort) {
    throw new Refusal(
      "invalid",
      "--scope, --client-id and --callback-port need --login.",
    );
  }
  const gate = gateOptionsOf(options);
  const open = await serverOf(command, options);
  if (options.listen !== undefined) return serve(open, options.listen, options);
  process.exitCode = await proxy(open, {
    ...gate,
    connection: connectionFrom(),
  });
}
