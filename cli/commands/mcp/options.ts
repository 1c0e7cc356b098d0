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

export function gateOptionsOf(options: McpOptions) {
  const { connector = "", account, again, acceptEdits, wait } = options;
  if (!/^[^.]{1,200}$/.test(connector)) {
    throw new Refusal(
      "invalid",
      "--connector needs a short name with no dot, such as files.",
    );
  }
  const call = { connector, account, again, accepts_edits: acceptEdits };
  return { call, waitMs: parseWait(wait) };
}

export function serverUrlOf({ url = "" }: McpOptions): URL {
  if (!/^\s*https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new Refusal(
      "invalid",
      "--url needs an address like https://mcp.example.com/mcp.",
    );
  }
  const address = new URL(url);
  if (address.username || address.password) {
    throw new Refusal(
      "invalid",
      "--url cannot hold a name or a password. Send them with --header.",
    );
  }
  return address;
}

export function portOf(flag: string, text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new Refusal("invalid", `${flag} needs a port, such as 7421.`);
}

/** `7421`, `0.0.0.0:7421` or `[::1]:7421` */
export function placeOf(listen: string) {
  const [, host, port = ""] =
    /^(?:\[?(.*?)\]?:)?([^:]*)$/s.exec(listen.trim()) ?? [];
  return { host: host || "127.0.0.1", port: portOf("--listen", port) };
}
