// The package's public types import this file, so it must not name Node's types, which a user may lack.
import { addressOf } from "../../../src/config/address.ts";
import { Refusal } from "../../../src/refusal.ts";

export interface Address {
  url: string;
  token?: string;
}

/** The desk's address, and the token that identifies the caller there. */
export interface Connection extends Address {
  token: string;
  /** Called when nothing listens at `url`. If it returns true, the request is sent again. */
  startDesk?: () => Promise<boolean>;
}

export interface Request {
  /** GET by default. */
  method?: string;
  path: string;
  body?: unknown;
  headers?: Record<string, string>;
  /** Covers the response's body too, so a response that trickles in also times out. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface Reply {
  code: number;
  body: Record<string, unknown>;
}

const variable = (name: string) => process.env[name]?.trim() || undefined;

export function deskUrlFrom(given?: string): string {
  const host = variable("DESK_HOST") ?? "127.0.0.1";
  const port = Number(variable("DESK_PORT") ?? 7420);
  const url = given ?? variable("DESK_URL") ?? addressOf(host, port);
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new Refusal(
      "invalid",
      "DESK_URL must be an address like http://127.0.0.1:7420.",
    );
  }
  return url.replace(/\/+$/, "");
}

/**
 * Fills in what `given` leaves out from the environment. It never reads `.env`, because an agent
 * that can write that file could name a desk of its own that approves everything.
 */
export function connectionFrom(given: Partial<Address> = {}): Connection {
  const url = deskUrlFrom(given.url);
  const token = given.token?.trim() ?? variable("DESK_TOKEN");
  if (!token) {
    throw new Refusal(
      "invalid",
      "DESK_TOKEN is not set. Make a token with `desk token create --agent NAME` and put it in the environment (.env is not read here).",
    );
  }
  if (!/^[!-~]+$/.test(token)) {
    throw new Refusal(
      "invalid",
      "DESK_TOKEN contains a space or another character that tokens never have. Copy it again.",
    );
  }
  return { url, token };
}
