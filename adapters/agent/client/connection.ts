import type { IncomingMessage } from "node:http";
import { addressOf } from "../../../src/config/address.ts";
import { objectIn } from "../../../src/input/json.ts";
import { Refusal, type RefusalCode } from "../../../src/refusal.ts";
import { SECOND } from "../../../src/time/duration.ts";

/** Where the desk is, and who this agent is to it. */
export interface Connection {
  url: string;
  token: string;
  /** Called when nothing listens at `url`. If it has started the desk, the request is sent again. */
  startDesk?: () => Promise<boolean>;
}

export interface Request {
  method: "GET" | "POST" | "PUT";
  path: string;
  body?: unknown;
  headers?: Record<string, string>;
  /** For the whole exchange, so that an answer which trickles also ends. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface Reply {
  code: number;
  body: Record<string, unknown>;
}

export const PATIENCE = 10 * SECOND;
const LARGEST_REPLY = 64 * 1024 * 1024;

export const REFUSALS: Record<number, RefusalCode> = {
  400: "invalid",
  401: "unauthenticated",
  403: "forbidden",
  404: "not_found",
  409: "conflict",
  413: "too_large",
  422: "invalid",
  429: "too_many",
};

/** The desk answered, but not as a desk does. Asking again will not help. */
export class Nonsense extends Refusal {
  constructor({ url }: Connection, fault: string) {
    super(
      "unavailable",
      `The answer from ${new URL(url).origin} ${fault}. Check that DESK_URL names a Decision Desk.`,
    );
  }
}

const read = (name: string) => process.env[name]?.trim() || undefined;

export function deskUrlFrom(given?: string): string {
  const host = read("DESK_HOST") ?? "127.0.0.1";
  const port = Number(read("DESK_PORT") ?? 7420);
  const url = given ?? read("DESK_URL") ?? addressOf(host, port);
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new Refusal(
      "invalid",
      "DESK_URL must be an address like http://127.0.0.1:7420.",
    );
  }
  return url.replace(/\/+$/, "");
}

/**
 * Takes what `given` leaves out from the environment, and never from `.env`:
 * an agent that can write that file could name a desk of its own making.
 */
export function connectionFrom(given: Partial<Connection> = {}): Connection {
  const url = deskUrlFrom(given.url);
  const token = given.token?.trim() ?? read("DESK_TOKEN");
  if (!token) {
    throw new Refusal(
      "invalid",
      "DESK_TOKEN is not set. Make a token with `desk token create --agent NAME` and put it in the environment (.env is not read here).",
    );
  }
  if (!/^[!-~]+$/.test(token)) {
    throw new Refusal(
      "invalid",
      "DESK_TOKEN has a space or another character that no token has. Copy it again.",
    );
  }
  return { url, token };
}

// Not `fetch`: loading it takes several times as long as all the rest of the hook.
function open({ url, token }: Connection, request: Request) {
  const target = new URL(url + request.path);
  const transport =
    target.protocol === "https:"
      ? process.getBuiltinModule("node:https")
      : process.getBuiltinModule("node:http");
  const body = JSON.stringify(request.body);
  const headers = {
    authorization: `Bearer ${token}`,
    ...(body && { "content-type": "application/json" }),
    ...request.headers,
  };
  const { method, signal } = request;
  return transport.request(target, { method, headers, signal }).end(body);
}

function exchange(connection: Connection, request: Request) {
  const outgoing = open(connection, request);
  const { timeoutMs = PATIENCE } = request;
  let timer: NodeJS.Timeout;
  return new Promise<{ code: number; text: string }>((resolve, reject) => {
    const fail = (error: Error) => {
      const { origin } = new URL(connection.url);
      const cause = "code" in error ? error.code : error.message;
      const message = `The desk at ${origin} cannot be reached (${cause}). Check that \`desk start\` is running.`;
      reject(new Refusal("unavailable", message, { cause: error }));
      outgoing.destroy();
    };
    const read = (incoming: IncomingMessage) => {
      let text = "";
      incoming.setEncoding("utf8").on("error", fail);
      incoming.on("data", (chunk: string) => {
        text += chunk;
        if (text.length > LARGEST_REPLY) fail(new Error("endless answer"));
      });
      incoming.on("end", () =>
        resolve({ code: incoming.statusCode ?? 0, text }),
      );
    };
    const late = `no answer in ${Math.round(timeoutMs / SECOND)}s`;
    timer = setTimeout(() => fail(new Error(late)), timeoutMs);
    outgoing.on("error", fail).on("response", read);
  }).finally(() => clearTimeout(timer));
}

/** One request. A problem is thrown; a verdict comes back whatever its HTTP code. */
export async function send(
  connection: Connection,
  request: Request,
): Promise<Reply> {
  const { code, text } = await exchange(connection, request).catch(
    async (error) => {
      const isStopped = error.cause?.code === "ECONNREFUSED";
      if (!isStopped || !(await connection.startDesk?.())) throw error;
      return exchange(connection, request);
    },
  );
  const body = code === 204 ? {} : objectIn(text);
  const isVerdict = typeof body?.status === "string" && code < 500;
  if (body && (isVerdict || code < 300)) return { code, body };

  const refusal = code >= 500 ? "unavailable" : REFUSALS[code];
  if (!refusal) {
    throw new Nonsense(connection, `cannot be understood (HTTP ${code})`);
  }
  const detail = body?.detail ?? body?.title;
  const said =
    typeof detail === "string"
      ? `: ${detail}`
      : `. That may be a proxy, or another program that has its port at ${new URL(connection.url).origin}.`;
  throw new Refusal(refusal, `The desk answered HTTP ${code}${said}`);
}

/** Whether the same request may fare better in a moment. */
export function isPassing(error: unknown): error is Refusal {
  if (!(error instanceof Refusal) || error instanceof Nonsense) return false;
  return error.code === "unavailable";
}
