// The one HTTP client for talking to the desk, shared by the package, the hook and the commands.
// It uses node:http, because loading `fetch` takes several times as long as the rest of the hook.
import type { IncomingMessage } from "node:http";
import { objectIn } from "../../../src/input/json.ts";
import { messageOf, Refusal, type RefusalCode } from "../../../src/refusal.ts";
import { SECOND } from "../../../src/time/duration.ts";
import type { Address, Connection, Reply, Request } from "./connection.ts";

export const REQUEST_TIMEOUT_MS = 10 * SECOND;
const MAX_REPLY_LENGTH = 64 * 1024 * 1024;

export const REFUSAL_CODES: Record<number, RefusalCode> = {
  400: "invalid",
  401: "unauthenticated",
  403: "forbidden",
  404: "not_found",
  409: "conflict",
  413: "too_large",
  422: "invalid",
  429: "too_many",
};

/** Something answered, but not in the desk's format. Retrying will not help. */
export class InvalidReply extends Refusal {
  constructor({ url }: Address, problem: string) {
    super(
      "unavailable",
      `The answer from ${new URL(url).origin} ${problem}. Check that DESK_URL names a Decision Desk.`,
    );
  }
}

/** Whether the same request may succeed in a moment. */
export function isTransient(error: unknown): error is Refusal {
  if (!(error instanceof Refusal) || error instanceof InvalidReply)
    return false;
  return error.code === "unavailable";
}

/** The system's code, such as ECONNREFUSED, for a request that got no response. */
export function networkCodeOf(error: unknown): string | undefined {
  return error instanceof Refusal ? Object(error.cause).code : undefined;
}

/**
 * Sends a request, and resolves when the response's headers arrive. Redirects are not followed, so
 * the token goes only to `url`.
 */
export function openResponse({ url, token }: Address, request: Request) {
  return new Promise<IncomingMessage>((resolve, reject) => {
    const { method, signal, timeoutMs = REQUEST_TIMEOUT_MS } = request;
    const target = new URL(url + request.path);
    const transport =
      target.protocol === "https:"
        ? process.getBuiltinModule("node:https")
        : process.getBuiltinModule("node:http");
    const body = JSON.stringify(request.body);
    const headers = {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(body && { "content-type": "application/json" }),
      ...request.headers,
    };
    let incoming: IncomingMessage | undefined;
    const outgoing = transport.request(target, { method, headers, signal });
    outgoing.on("error", reject).on("response", (response) => {
      incoming = response;
      resolve(response);
    });
    if (Number.isFinite(timeoutMs)) {
      const timer = setTimeout(() => {
        const seconds = Math.round(timeoutMs / SECOND);
        (incoming ?? outgoing).destroy(new Error(`no answer in ${seconds}s`));
      }, timeoutMs);
      outgoing.on("close", () => clearTimeout(timer));
    }
    outgoing.end(body);
  });
}

/** Sends a request and reads the whole response, whatever its status. */
export async function exchange(address: Address, request: Request) {
  try {
    const response = await openResponse(address, request);
    let text = "";
    for await (const chunk of response.setEncoding("utf8")) {
      text += chunk;
      if (text.length > MAX_REPLY_LENGTH) throw new Error("answer too long");
    }
    return { code: response.statusCode ?? 0, text };
  } catch (cause) {
    const reason = Object(cause).code ?? messageOf(cause);
    const message = `The desk at ${new URL(address.url).origin} cannot be reached (${reason}). Check that \`desk start\` is running.`;
    throw new Refusal("unavailable", message, { cause });
  }
}

/** Sends a request as an agent. An error response is thrown, but a verdict is returned whatever its status. */
export async function send(
  connection: Connection,
  request: Request,
): Promise<Reply> {
  const { code, text } = await exchange(connection, request).catch(
    async (error) => {
      const isStopped = networkCodeOf(error) === "ECONNREFUSED";
      if (!isStopped || !(await connection.startDesk?.())) throw error;
      return exchange(connection, request);
    },
  );
  const body = code === 204 ? {} : objectIn(text);
  const isVerdict = typeof body?.status === "string" && code < 500;
  if (body && (isVerdict || code < 300)) return { code, body };

  const refusal = code >= 500 ? "unavailable" : REFUSAL_CODES[code];
  if (!refusal)
    throw new InvalidReply(connection, `cannot be understood (HTTP ${code})`);
  const detail = body?.detail ?? body?.title;
  const explanation =
    typeof detail === "string"
      ? `: ${detail}`
      : `. That may be a proxy, or another program that has its port at ${new URL(connection.url).origin}.`;
  throw new Refusal(refusal, `The desk answered HTTP ${code}${explanation}`);
}

/** GETs `path`, and returns the list in the reply's `field`. */
export async function getList<Item>(
  connection: Connection,
  path: string,
  field: string,
): Promise<Item[]> {
  const list = (await send(connection, { path })).body[field];
  if (Array.isArray(list)) return list;
  throw new InvalidReply(connection, `has no list of ${field}`);
}
