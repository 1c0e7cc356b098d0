// How a command talks to the running desk.

import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import type { Request } from "../../adapters/agent/client/connection.ts";
import { exchange, openResponse } from "../../adapters/agent/client/http.ts";
import { PASS_VARIABLE } from "../../adapters/agent/hooks/pass.ts";
import { SANDBOX_MARKER } from "../../adapters/agent/sandbox/confine.ts";
import { addressOf } from "../../src/config/address.ts";
import { readOwnerToken } from "../../src/config/data-folder.ts";
import type { Settings } from "../../src/config/settings.ts";
import { objectIn } from "../../src/input/json.ts";
import { Refusal } from "../../src/refusal.ts";
import { MINUTE } from "../../src/time/duration.ts";
import { readSettings, savedToken } from "../settings.ts";

/** Where a stored token may be sent: the address saved beside it, or any address of the local desk. */
function allowedAddresses(settings: Settings, savedUrl?: string): string[] {
  const { lastStart, host, port } = settings;
  const local = lastStart?.addresses ?? [addressOf(host, port)];
  return savedUrl && !local.includes(savedUrl) ? [savedUrl] : local;
}

const normalized = (url: string) =>
  new URL(url).href.replace("//localhost:", "//127.0.0.1:");

/**
 * Connects as the agent whose hook gave this command a pass, or with DESK_TOKEN, or else as the local
 * owner. A token from a file goes only to its own desk.
 */
export function connectionOfCaller() {
  const [address, pass] = process.env[PASS_VARIABLE]?.split(" ") ?? [];
  if (address && pass) return { url: address, token: pass };
  const settings = readSettings();
  const { url, dataDir, token = readOwnerToken(dataDir) } = settings;
  if (!token && process.env[SANDBOX_MARKER]) {
    const message =
      "This command is in an agent's sandbox, where only `desk add` and `desk ask` reach the desk, and only if the command line itself names them. Ask the user to run it.";
    throw new Refusal("unauthenticated", message);
  }
  if (!token) {
    throw new Refusal(
      "unauthenticated",
      `There is no token in ${dataDir}. If this desk is new, run \`desk start\`. For a desk in another folder set DESK_CONFIG, and for one that runs elsewhere, DESK_URL and DESK_TOKEN.`,
    );
  }
  const saved = savedToken();
  const isFromEnvironment = settings.token && !saved;
  const allowed = allowedAddresses(settings, saved?.url);
  if (isFromEnvironment || allowed.map(normalized).includes(normalized(url)))
    return { url, token };
  const name = saved ? `The token in ${saved.file}` : "The owner's token";
  throw new Refusal(
    "unauthenticated",
    `${name} is for the desk at ${allowed[0]}, so it was not sent to ${url}. For another desk, set DESK_TOKEN in the environment. If this one has moved, run \`desk start\`.`,
  );
}

/** Sends a request as the caller, and returns its body as a stream. An error response is a Refusal. */
export async function openAsCaller(request: Request): Promise<Readable> {
  const { url, token } = connectionOfCaller();
  const response = await openResponse(
    { url, token },
    { ...request, headers: { "user-agent": "desk-cli" } },
  ).catch(() => {
    throw new Refusal(
      "unavailable",
      `Decision Desk does not answer at ${url}. Run \`desk start\`, or \`desk service install\` to keep it running. For a desk that runs elsewhere, set DESK_URL.`,
    );
  });
  const { statusCode: code = 0 } = response;
  if (code < 300) return response;
  const detail = objectIn(await text(response).catch(() => ""))?.detail;
  throw new Refusal(
    code === 400 || code === 413 ? "invalid" : "conflict",
    String(detail ?? `${url} answered ${code}. Is that Decision Desk?`),
  );
}

/** Sends a request as the caller, and returns its JSON. Any failure is a Refusal. */
export async function request<T>(
  method: string,
  path: string,
  body?: unknown,
): Promise<T> {
  const timeoutMs = 5 * MINUTE;
  const response = await openAsCaller({ method, path, body, timeoutMs });
  try {
    return JSON.parse(await text(response));
  } catch {
    throw new Refusal(
      "unavailable",
      `${readSettings().url}${path} did not answer in JSON. Check DESK_URL.`,
    );
  }
}

export const itemPath = (id: string) => `/v1/items/${encodeURIComponent(id)}`;

/** Whether any desk answers at the address. No token is sent. */
export function deskAnswersAt(url: string): Promise<boolean> {
  return exchange({ url }, { path: "/healthz" }).then(
    (reply) => objectIn(reply.text)?.status === "ok",
    () => false,
  );
}
