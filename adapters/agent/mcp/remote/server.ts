import { randomUUID } from "node:crypto";
import {
  type FetchLike,
  type JSONRPCMessage,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import pTimeout from "p-timeout";
import { Agent, fetch } from "undici";
import { SECOND } from "../../../../src/time/duration.ts";
import type { Exit } from "../../child.ts";
import { headersFor } from "../headers.ts";
import { type Fields, fieldsOf, keyOf, Message, rpcLine } from "../message.ts";
import type { OpenServer, Reader, Server } from "../server.ts";
import { describeError, isUnknownMethod, statusOf } from "./errors.ts";
import { withNumbersMarked, withNumbersRestored } from "./long-numbers.ts";
import { storedSignIn } from "./sign-in.ts";

interface Remote {
  url: URL;
  headers?: Record<string, string>;
}

interface Pending {
  request: Message;
  stop: AbortController;
  inputSchema?: unknown;
  /** Set for a request of the gate's own, whose response is not for the client. */
  onResponse?: () => void;
}

const OWN_PING_PREFIX = `desk-ping-${randomUUID()}`;

/** By default `fetch` gives up after 300 silent seconds, but only the client may limit a call's time. */
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });
const fetchWithoutTimeout = ((url: URL, init: object) =>
  fetch(url, { ...init, dispatcher }).then((response) =>
    withNumbersMarked(response as Response),
  )) as unknown as FetchLike;

/** Waits up to five seconds, and never rejects. Resolves with the error, if there was one in time. */
const errorOf = (work: Promise<void>): Promise<unknown> =>
  pTimeout(work, { milliseconds: 5 * SECOND, message: false }).catch(
    (error) => error,
  );

/** Presents a Streamable HTTP server as a stream of lines, like a stdio server. */
class RemoteServer implements Server {
  readonly ended: Promise<Exit>;
  readonly outputEnded: Promise<unknown>;
  readonly #origin: string;
  readonly #reader: Reader;
  readonly #transport: StreamableHTTPClientTransport;
  readonly #pending = new Map<string, Pending>();
  /** Requests run side by side, but none may overtake a notification such as `initialized`. */
  #notificationsSent: Promise<unknown>;
  #handshake: Message | undefined;
  #renewal: Promise<void> | undefined;
  #isEnding = false;

  constructor({ url, headers = {} }: Remote, reader: Reader) {
    this.#origin = url.origin;
    this.#reader = reader;
    this.#transport = new StreamableHTTPClientTransport(url, {
      requestInit: { headers },
      fetch: fetchWithoutTimeout,
      authProvider: headers.authorization ? undefined : storedSignIn(url),
    });
    this.#transport.onmessage = (message) => this.#receive(message);
    this.ended = new Promise((resolve) => {
      this.#transport.onclose = () => resolve({ code: 0 });
    });
    this.outputEnded = this.ended;
    this.#notificationsSent = this.#transport.start();
  }

  send(line: string, inputSchema?: unknown): void {
    const message = new Message(line);
    if (message.isRequest) {
      const pending = {
        request: message,
        inputSchema,
        stop: new AbortController(),
      };
      this.#pending.set(message.key, pending);
      if (message.method === "initialize") this.#handshake = message;
      this.#notificationsSent.then(() => this.#request(pending));
    } else if (!this.#cancelLocally(message)) {
      this.#notificationsSent = this.#notificationsSent.then(() =>
        this.#post(message.fields),
      );
    }
  }

  end(): void {
    this.#isEnding = true;
    const isBusy = [...this.#pending.values()].some(
      ({ request }) => request.method !== "subscriptions/listen",
    );
    if (!isBusy) this.kill();
  }

  kill(): void {
    this.#isEnding = false;
    const terminate = () => this.#transport.terminateSession();
    errorOf(this.#notificationsSent.then(terminate)).then(() =>
      this.#transport.close(),
    );
  }

  #post(fields: Fields): Promise<unknown> {
    return errorOf(this.#transport.send(fields as JSONRPCMessage));
  }

  /**
   * Without a session, a request is cancelled by closing it. Returns true if the notification
   * should go no further.
   */
  #cancelLocally({ method, params }: Message): boolean {
    if (method !== "notifications/cancelled") return false;
    const pending = this.#pending.get(keyOf(params.requestId));
    this.#pending.delete(keyOf(params.requestId));
    if (!pending?.request.isSessionless) return !this.#handshake;
    pending.stop.abort();
    return true;
  }

  async #request(pending: Pending, mayRenew = true): Promise<void> {
    const { request, stop, inputSchema } = pending;
    const session = this.#transport.sessionId;
    try {
      await this.#transport.send(request.fields as JSONRPCMessage, {
        requestSignal: stop.signal,
        onRequestStreamEnd: () =>
          this.#fail(pending, new Error("it hung up without an answer")),
        headers: request.isSessionless ? headersFor(request, inputSchema) : {},
      });
    } catch (error) {
      // A server that has lost the session has not acted on the request, so it is safe to send again.
      const isLost =
        mayRenew && session && (await this.#isSessionLost(session, error));
      if (!isLost) return this.#fail(pending, error);
      if (session === this.#transport.sessionId)
        this.#renewal ??= this.#renewSession();
      await this.#renewal;
      // The client may have cancelled the request meanwhile.
      if (this.#isAwaited(pending)) await this.#request(pending, false);
    }
  }

  /**
   * Many servers answer 400, not 404, for a lost session. But a 400 may also be about the request
   * itself, which must not be sent twice, so it counts only if a ping in that session fails too.
   */
  async #isSessionLost(session: string, error: unknown): Promise<boolean> {
    const isNotFound = (one: unknown) =>
      statusOf(one) === 404 && !isUnknownMethod(one);
    if (statusOf(error) !== 400) return isNotFound(error);
    const id = `${OWN_PING_PREFIX}-${randomUUID()}`;
    const pingError = await this.#post({ jsonrpc: "2.0", id, method: "ping" });
    if (statusOf(pingError) === 400 || isNotFound(pingError)) return true;
    // The ping also succeeds if another request has begun a new session meanwhile.
    return session !== this.#transport.sessionId;
  }

  /** The client cannot see that the session was lost, so the gate repeats its handshake for it. */
  async #renewSession(): Promise<void> {
    const request = new Message(
      rpcLine({ ...this.#handshake?.fields, id: "desk-handshake" }),
    );
    await new Promise<void>((onResponse) => {
      const pending = { request, stop: new AbortController(), onResponse };
      this.#pending.set(request.key, pending);
      this.#request(pending, false);
    });
    await this.#post({ jsonrpc: "2.0", method: "notifications/initialized" });
    this.#renewal = undefined;
  }

  #receive(message: Fields): void {
    const key = keyOf(message.id);
    if (key.includes(OWN_PING_PREFIX)) return;
    const pending = "method" in message ? undefined : this.#pending.get(key);
    if (pending) this.#pending.delete(key);
    const { protocolVersion: version } = fieldsOf(message.result);
    if (pending?.request.method === "initialize" && typeof version === "string")
      this.#transport.setProtocolVersion(version);
    const line = withNumbersRestored(JSON.stringify(message));
    if (pending?.onResponse) pending.onResponse();
    else this.#reader(line)?.catch(() => {});
    if (this.#isEnding) this.end();
  }

  #isAwaited(pending: Pending): boolean {
    return this.#pending.get(pending.request.key) === pending;
  }

  #fail(pending: Pending, error: unknown): void {
    if (!this.#isAwaited(pending)) return;
    const [code, reason] = describeError(error, this.#origin);
    this.#receive(JSON.parse(pending.request.errorLine(code, reason)));
  }
}

export function remoteServer(remote: Remote): OpenServer {
  return (reader) => new RemoteServer(remote, reader);
}
