import type { ServerResponse } from "node:http";
import pTimeout from "p-timeout";
import { SECOND } from "../../../../src/time/duration.ts";
import type { GateOptions } from "../gate.ts";
import {
  errorLine,
  HEADER_MISMATCH,
  keyOf,
  METHOD_NOT_FOUND,
  Message,
  OUTCOME_UNKNOWN,
  REFUSED,
  rpcLine,
} from "../message.ts";
import { relay } from "../relay.ts";
import type { OpenServer } from "../server.ts";
import { EventStream, KEEP_ALIVE_MS } from "./stream.ts";

const SUBSCRIPTION_ID = "io.modelcontextprotocol/subscriptionId";
const PROGRESS_TOKEN = ["params", "_meta", "progressToken"];
const MAX_BACKLOG = 100;

/** The errors that 2026-07-28 sends with an HTTP status of their own. */
const ERROR_STATUSES = new Map<unknown, number>([
  [METHOD_NOT_FOUND, 404],
  [HEADER_MISMATCH, 400],
  [-32021, 400], // The client lacks a capability.
  [-32022, 400], // The server lacks that protocol version.
]);

/**
 * The gate and server for one MCP session. A token's sessionless requests also share one, and may
 * come from several clients with clashing ids. So each request gets a new number, which the server
 * sees as both its id and its progress token.
 */
export class Session {
  readonly token: string;
  readonly relay: ReturnType<typeof relay>;
  readonly ended: Promise<void>;
  readonly #isSessionless: boolean;
  /** The requests that await a response, by their number. */
  readonly #pending = new Map<
    string,
    { request: Message; stream: EventStream }
  >();
  /** The client's GET stream, for messages that belong to no request. */
  #listener: EventStream | undefined;
  /** Such messages that came while no stream was open. */
  #backlog: string[] = [];
  #endReason: string | undefined;
  #count = 0;
  #usedAt = Date.now();

  constructor(open: OpenServer, options: GateOptions, isSessionless: boolean) {
    this.token = options.connection.token;
    this.#isSessionless = isSessionless;
    this.relay = relay(open, options, (line) => this.#toClient(line));
    this.ended = this.#cleanUpAfterServer();
  }

  /** Infinity while a client is connected. */
  get idleSince(): number {
    return this.#pending.size > 0 || this.#listener ? Infinity : this.#usedAt;
  }

  request(request: Message, response: ServerResponse): void {
    // Without a session, an error response has its own HTTP status, so the headers wait for the
    // response. A tool call may be held for a person, so its headers wait only briefly.
    const statusWaitMs =
      request.method === "tools/call" ? SECOND : KEEP_ALIVE_MS;
    const openAfterMs = this.#isSessionless ? statusWaitMs : 0;
    const key = keyOf(++this.#count);
    const stream = new EventStream(
      response,
      () => this.#onClose(key),
      openAfterMs,
    );
    this.#pending.set(key, { request, stream });
    if (this.#endReason)
      this.#toClient(errorLine(key, REFUSED, this.#endReason));
    else
      this.relay.fromClient(
        request.lineWith([["id"], key], [PROGRESS_TOKEN, key]),
      );
  }

  /** Takes a notification, or the client's response to a request from the server. */
  notify({ method, params, line }: Message): void {
    this.#usedAt = Date.now();
    if (method !== "notifications/cancelled") {
      this.relay.fromClient(line);
      return;
    }
    for (const [key, { request, stream }] of this.#pending) {
      if (request.key !== keyOf(params.requestId)) continue;
      this.#pending.delete(key);
      this.#cancel(key, params.reason);
      stream.end();
    }
  }

  listen(response: ServerResponse): void {
    this.#listener?.end();
    const stream = new EventStream(response, () => {
      if (this.#listener === stream) this.#listener = undefined;
      this.#usedAt = Date.now();
    });
    this.#listener = stream;
    for (const line of this.#backlog.splice(0)) stream.send(line);
  }

  async close(): Promise<void> {
    const { gate, server } = this.relay;
    await gate.abandon();
    server.end();
    await pTimeout(this.ended, {
      milliseconds: 5 * SECOND,
      fallback: () => server.kill(),
    });
    await this.ended;
  }

  async #cleanUpAfterServer(): Promise<void> {
    const { server, afterServerEnds } = this.relay;
    const { error: reason = "The server has ended." } = await server.ended;
    this.#endReason = reason;
    await afterServerEnds();
    for (const key of this.#pending.keys())
      this.#toClient(errorLine(key, OUTCOME_UNKNOWN, reason));
    this.#listener?.end();
  }

  #cancel(key: string, reason?: unknown): void {
    const params = { requestId: Number(key), reason };
    this.relay.fromClient(
      rpcLine({ method: "notifications/cancelled", params }),
    );
  }

  /** Without a session, closing a request cancels it. In a session, its hold stays open for a repeat. */
  #onClose(key: string): void {
    this.#usedAt = Date.now();
    if (!this.#pending.delete(key)) return;
    if (this.#isSessionless) this.#cancel(key);
    else this.relay.gate.onDisconnect(key);
  }

  /** Sends a message on the stream of the request that it belongs to, with that request's own id restored. */
  #toClient(line: string): void {
    const message = new Message(line);
    const subscription = message.meta[SUBSCRIPTION_ID];
    if (message.isResponse) {
      this.#respond(message);
    } else if (message.method === "notifications/progress") {
      const pending = this.#pending.get(keyOf(message.params.progressToken));
      const path = ["params", "progressToken"];
      pending?.stream.send(
        message.lineWith([path, pending.request.textAt(PROGRESS_TOKEN)]),
      );
    } else if (subscription !== undefined) {
      const pending = this.#pending.get(keyOf(subscription));
      const path = ["params", "_meta", SUBSCRIPTION_ID];
      pending?.stream.send(
        message.lineWith([path, pending.request.textAt(["id"])]),
      );
    } else {
      this.#sendUnsolicited(line);
    }
  }

  #respond(response: Message): void {
    const pending = this.#pending.get(response.key);
    if (!pending) return;
    this.#pending.delete(response.key);
    const id = pending.request.textAt(["id"]);
    const line = response.lineWith(
      [["id"], id],
      [["result", "_meta", SUBSCRIPTION_ID], id],
    );
    const status = ERROR_STATUSES.get(response.error.code);
    pending.stream.finish(line, this.#isSessionless ? status : undefined);
  }

  #sendUnsolicited(line: string): void {
    const streams = [...this.#pending.values()].map(({ stream }) => stream);
    // Without a session, the message's client is known only if exactly one request is open.
    if (this.#isSessionless && streams.length !== 1) return;
    const stream = this.#listener ?? streams.at(-1);
    if (stream) stream.send(line);
    else this.#backlog = [...this.#backlog, line].slice(-MAX_BACKLOG);
  }
}
