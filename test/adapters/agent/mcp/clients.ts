// The official MCP clients, connected directly or through the proxy.
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";
import { BIN, ROOT } from "../bin.ts";

const INFO = { name: "test", version: "1.0.0" };

export const FILESYSTEM = join(
  ROOT,
  "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js",
);

export function throughProxy(server, flags = []) {
  return [
    BIN,
    "mcp",
    "--connector",
    "files",
    ...flags,
    "--",
    process.execPath,
    ...server,
  ];
}

async function open(client, Transport, args, env) {
  onTestFinished(() => client.close());
  await client.connect(
    new Transport({ command: process.execPath, args, env, stderr: "ignore" }),
  );
  return client;
}

export async function connectV1(args, env) {
  const client = await open(new OldClient(INFO), OldTransport, args, env);
  const call = (name, input, options) =>
    client.callTool({ name, arguments: input }, undefined, options);
  return { client, call };
}

export async function connectV2(
  args,
  env,
  options = { versionNegotiation: { mode: "auto" } },
) {
  const client = await open(
    new Client(INFO, options),
    StdioClientTransport,
    args,
    env,
  );
  const call = (name, input, more) =>
    client.callTool({ name, arguments: input }, more);
  return { client, call };
}
