// Checks and parses the flags of `desk mcp`.
import { parseWait } from "../../../adapters/agent/client/wait.ts";
import { Refusal } from "../../../src/refusal.ts";

export interface McpOptions {
  connector?: string;
  account?: string;
  again?: boolean;
  acceptEdits?: boolean;
  wait: string;
  url?: string;
  header?: string[];
  listen?: string;
  login?: boolean;
  scope?: string;
  clientId?: string;
  callbackPort?: string;
}

export function invalid(message: string): never {
  throw new Refusal("invalid", message);
}

export function gateOptionsOf(options: McpOptions) {
  const { connector = "", account, again, acceptEdits, wait } = options;
  if (!/^[^.]{1,200}$/.test(connector))
    invalid("--connector needs a short name with no dot, such as files.");
  const call = { connector, account, again, accepts_edits: acceptEdits };
  return { call, waitMs: parseWait(wait) };
}

export function parseServerUrl(text = ""): URL {
  if (!/^\s*https?:\/\//i.test(text) || !URL.canParse(text))
    invalid("--url needs an address like https://mcp.example.com/mcp.");
  const url = new URL(text);
  if (url.username || url.password)
    invalid("--url cannot hold a name or a password. Send them with --header.");
  return url;
}

export function parsePort(flag: string, text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    invalid(`${flag} needs a port, such as 7421.`);
  return Number(text);
}

/** Parses `7421`, `0.0.0.0:7421` or `[::1]:7421`. */
export function parseListenAddress(text: string) {
  const [, host, port = ""] =
    /^(?:\[?(.*?)\]?:)?([^:]*)$/s.exec(text.trim()) ?? [];
  return { host: host || "127.0.0.1", port: parsePort("--listen", port) };
}

function expandVariables(text: string): string {
  return text.replace(/\$\{(\w+)\}|\$([A-Za-z_]\w*)/g, (_all, braced, bare) => {
    const name = braced ?? bare;
    const value = process.env[name]?.trim();
    return value || invalid(`--header names ${name}, which is not set.`);
  });
}

/** Parses one `--header`. No error quotes the value, since it may be a secret. */
export function parseHeader(text: string): [name: string, value: string] {
  const [, name, written] = /^\s*([\w-]+)\s*:(.*)$/s.exec(text) ?? [];
  if (!name || !written?.trim()) {
    invalid(
      "--header takes a name and a value, as in 'Authorization: Bearer $API_TOKEN'.",
    );
  }
  const value = expandVariables(written).trim();
  if (/[^\t -~]/.test(value)) {
    invalid(
      `The value of the header ${name} has a line break or another character that a header cannot contain.`,
    );
  }
  return [name.toLowerCase(), value];
}
