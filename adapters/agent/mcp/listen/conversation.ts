import type { ServerResponse } from "node:http";
import { objectIn } from "../../../../src/input/json.ts";
import { SECOND } from "../../../../src/time/duration.ts";
import type { GateOptions } from "../gate.ts";
import {
  errorLine,
  type Fields,
  fieldsOf,
  HEADER_MISMATCH,
  idTextOf,
  keyOf,
  METHOD_NOT_FOUND,
  OUTCOME_UNKNOWN,
  REFUSED,
  textAt,
  withTextAt,
  writtenAs,
} from "../messages.ts";
import { relay } from "../relay.ts";
import type { OpenServer } from "../server.ts";
import { EventStream, KEEP_ALIVE } from "./stream.ts";

const SUBSCRIPTION = "io.modelcontextprotocol/subscriptionId";
const ASKED_PROGRESS = ["params", "_meta", "progressToken"];
/** What the server says before the client has opened a stream to hear it. */
const LONGEST_BACKLOG = 100;

/** The errors that 2026-07-28 sends under an HTTP status of their own. */
const ERROR_STATUSES = new Map<unknown, number>([
  [METHOD_NOT_FOUND, 404],
  [HEADER_MISMATCH, 400],
  [-32021, 400], // The client lacks a capability.
  [-32022, 400], // The server lacks that protocol version.
]);

/** A request that waits for its response. */
interface Exchange {
  stream: EventStream;
  /** As the client wrote them. The server knows both by the number that the exchange is filed under. */
  idText: string;
  progressText: string;
}

/**
 * A gate and a server of their own for one session, or for all of a token's requests that have
 * none. Those may come from several clients whose ids clash, so each request is numbered afresh.
 */
export class Conversation {
  readonly token: string;
  readonly ended: Promise<void>;
  readonly #hasSession: boolean;
  readonly #relay: ReturnType<typeof relay>;
  readonly #exchanges = new Map<unknown, Exchange>();
  #listener: EventStream | undefined;
  #backlog: string[] = [];
  /** Why the server has ended, once it has. */
  #fault: string | undefined;
  #count = 0;
  #usedAt = Date.now();

  constructor(open: OpenServer, options: GateOptions, hasSession: boolean) {
    this.token = options.connection.token;
    this.#hasSession = hasSession;
    this.#relay = relay(open, options, (line) => this.#toClient(line));
    this.ended = this.#outlive();
  }

  /** Infinity while a client is connected. */
  get idleSince(): number {
    return this.#exchanges.size > 0 || this.#listener ? Infinity : this.#usedAt;
  }

  /** The input schema of the tool that a request calls, if it calls one. */
  async inputSchemaOf({ method, params }: Fields): Promise<unknown> {
    const { name, _meta } = fieldsOf(params);
    if (method !== "tools/call" || typeof name !== "string") return undefined;
    return (await this.#relay.tools.lastListed(name, fieldsOf(_meta)))
      .inputSchema;
  }

  request(line: string, { method }: Fields, response: ServerResponse): void {
    // The status waits for the server's answer, but not for a person's.
    const statusWait = method === "tools/call" ? SECOND : KEEP_ALIVE;
    const openAfter = this.#hasSession ? 0 : statusWait;
    const id = ++this.#count;
    const written = writtenAs(line);
    this.#exchanges.set(id, {
      stream: new EventStream(response, () => this.#hungUp(id), openAfter),
      idText: idTextOf(written),
      progressText: textAt(written, ASKED_PROGRESS),
    });
    const numbered = withTextAt(line, ["id"], keyOf(id));
    if (this.#fault) this.#toClient(errorLine(keyOf(id), REFUSED, this.#fault));
    else
      this.#relay.fromClient(withTextAt(numbered, ASKED_PROGRESS, keyOf(id)));
  }

  /** A notice, or the response to a request of the server's. */
  tell(line: string, { method, params }: Fields): void {
    this.#usedAt = Date.now();
    if (method !== "notifications/cancelled") {
      this.#relay.fromClient(line);
      return;
    }
    const { requestId, reason } = fieldsOf(params);
    for (const [id, { idText, stream }] of this.#exchanges) {
      if (keyOf(JSON.parse(idText)) !== keyOf(requestId)) continue;
      this.#exchanges.delete(id);
      this.#cancel(id, reason);
      stream.end();
    }
  }

  /** Opens the stream for what the server says unasked. */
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
    const { gate, server } = this.#relay;
    await gate.abandon();
    server.end();
    const timer = setTimeout(() => server.kill(), 5 * SECOND);
    await this.ended;
    clearTimeout(timer);
  }

  async #outlive(): Promise<void> {
    const { gate, server, heard } = this.#relay;
    const { error: fault = "The server has ended." } = await server.ended;
    this.#fault = fault;
    await gate.abandon();
    await heard();
    for (const id of this.#exchanges.keys()) {
      this.#toClient(errorLine(keyOf(id), OUTCOME_UNKNOWN, fault));
    }
    this.#listener?.end();
  }

  #cancel(requestId: unknown, reason?: unknown): void {
    const method = "notifications/cancelled";
    const params = { requestId, reason };
    this.#relay.fromClient(JSON.stringify({ jsonrpc: "2.0", method, params }));
  }

  /** With no session that cancels the request. In one, its hold stays open for a repeat. */
  #hungUp(id: number): void {
    this.#usedAt = Date.now();
    if (!this.#exchanges.delete(id)) return;
    if (this.#hasSession) this.#relay.gate.letGo(id);
    else this.#cancel(id);
  }

  #toClient(line: string): undefined {
    const message = objectIn(line);
    if (!message) return;
    const { progressToken, _meta } = fieldsOf(message.params);
    const subscription = fieldsOf(_meta)[SUBSCRIPTION];
    if (!("method" in message)) {
      const exchange = this.#exchanges.get(message.id);
      this.#exchanges.delete(message.id);
      if (!exchange) return;
      const { stream, idText } = exchange;
      const named = withTextAt(line, ["id"], idText);
      const status = ERROR_STATUSES.get(fieldsOf(message.error).code);
      stream.finish(
        withTextAt(named, ["result", "_meta", SUBSCRIPTION], idText),
        this.#hasSession ? undefined : status,
      );
    } else if (message.method === "notifications/progress") {
      const exchange = this.#exchanges.get(progressToken);
      const path = ["params", "progressToken"];
      exchange?.stream.send(withTextAt(line, path, exchange.progressText));
    } else if (subscription !== undefined) {
      const exchange = this.#exchanges.get(subscription);
      const path = ["params", "_meta", SUBSCRIPTION];
      exchange?.stream.send(withTextAt(line, path, exchange.idText));
    } else {
      this.#announce(line);
    }
  }

  /** With no session, a message that names no request has an owner only when there is just one. */
  #announce(line: string): void {
    const open = [...this.#exchanges.values()];
    if (!this.#hasSession) {
      if (open.length === 1) open[0]?.stream.send(line);
      return;
    }
    const stream = this.#listener ?? open.at(-1)?.stream;
    if (stream) stream.send(line);
    else this.#backlog = [...this.#backlog, line].slice(-LONGEST_BACKLOG);
  }
}
