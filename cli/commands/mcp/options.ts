// Checks and parses the flags of `desk mcp`.
import { Refusal } from "../../../src/refusal.ts";

export interface McpOptions {
  connector?: string;
  account?: string;
  again?: boolean;
  acceptEdits?: boolean;
  wait: string;
  url?: URL;
  header?: Record<string, string>;
  listen?: { host: string; port: number };
  login?: boolean;
  scope?: string;
  clientId?: string;
  callbackPort?: number;
}

export function invalid(message: string): never {
  throw new Refusal("invalid", message);
}

export function parseServerUrl(text: string): URL {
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

/** Adds one `--header` to the earlier ones. No error quotes the value, since it may be a secret. */
export function addHeader(text: string, earlier = {}): Record<string, string> {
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
  return { ...earlier, [name.toLowerCase()]: value };
}
