import { randomUUID } from "node:crypto";
import {
  type FetchLike,
  type JSONRPCMessage,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { Agent, fetch } from "undici";
import { objectIn } from "../../../../src/input/json.ts";
import { SECOND } from "../../../../src/time/duration.ts";
import type { Exit } from "../../child.ts";
import {
  errorLine,
  type Fields,
  fieldsOf,
  isSessionless,
  keyOf,
} from "../messages.ts";
import { MirroredArguments } from "../mirrored.ts";
import type { OpenServer, Reader, Server } from "../server.ts";
import { faultOf, isUnknownMethod, statusOf } from "./faults.ts";
import { withNumbersMarked, withNumbersRestored } from "./long-numbers.ts";
import { storedSignIn } from "./sign-in.ts";

export interface Remote {
  url: URL;
  headers: Record<string, string>;
}

interface Pending {
  request: Fields;
  stop: AbortController;
  /** Takes the response, if the request is the gate's own. */
  settle?: () => void;
}

const PATIENCE = 5 * SECOND;

/** By default `fetch` gives up after 300 silent seconds. How long a call may take is the client's to say. */
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });
const fetchWithoutTimeout = ((url: URL, init: object) =>
  fetch(url, { ...init, dispatcher }).then((response) =>
    withNumbersMarked(response as Response),
  )) as unknown as FetchLike;

const within = (ms: number, work: Promise<unknown>) =>
  Promise.race([work, new Promise((done) => setTimeout(done, ms).unref())]);

/** A Streamable HTTP server, as a stream of messages. */
class RemoteServer implements Server {
  readonly ended: Promise<Exit>;
  readonly read: Promise<unknown>;
  readonly #origin: string;
  readonly #reader: Reader;
  readonly #transport: StreamableHTTPClientTransport;
  readonly #pending = new Map<string, Pending>();
  readonly #ownPings = new Set<unknown>();
  readonly #mirrored = new MirroredArguments();
  /** Requests go side by side, but none may overtake a notice such as `initialized`. */
  #turn: Promise<unknown>;
  #handshake: Fields | undefined;
  #renewal: Promise<void> | undefined;
  #isEnding = false;

  constructor({ url, headers }: Remote, reader: Reader) {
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
    this.read = this.ended;
    this.#turn = this.#transport.start();
  }

  send(line: string): void {
    const message = objectIn(line) ?? {};
    if ("method" in message && message.id != null) {
      const pending = { request: message, stop: new AbortController() };
      this.#pending.set(keyOf(message.id), pending);
      if (message.method === "initialize") this.#handshake = message;
      this.#turn.then(() => this.#request(pending));
    } else if (!this.#closesRequest(message)) {
      const notify = () =>
        this.#transport.send(message as JSONRPCMessage).catch(() => {});
      this.#turn = this.#turn.then(() => within(PATIENCE, notify()));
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
    const leave = this.#turn.then(() => this.#transport.terminateSession());
    within(PATIENCE, leave)
      .catch(() => {})
      .then(() => this.#transport.close());
  }

  /** With no session, a request is cancelled by closing it, and the notice goes no further. */
  #closesRequest({ method, params }: Fields): boolean {
    if (method !== "notifications/cancelled") return false;
    const key = keyOf(fieldsOf(params).requestId);
    const pending = this.#pending.get(key);
    this.#pending.delete(key);
    if (!pending || !isSessionless(pending.request)) return !this.#handshake;
    pending.stop.abort();
    return true;
  }

  async #request(pending: Pending, mayRenew = true): Promise<void> {
    const { request, stop } = pending;
    const session = this.#transport.sessionId;
    const isMirrored =
      request.method === "tools/call" && isSessionless(request);
    try {
      await this.#transport.send(request as JSONRPCMessage, {
        requestSignal: stop.signal,
        onRequestStreamEnd: () =>
          this.#fail(pending, new Error("it hung up without an answer")),
        headers: isMirrored
          ? this.#mirrored.headersOf(fieldsOf(request.params))
          : undefined,
      });
    } catch (error) {
      // A server that has forgotten the session has not taken the request.
      const isForgotten =
        mayRenew && session && (await this.#isForgotten(session, error));
      if (!isForgotten) return this.#fail(pending, error);
      if (session === this.#transport.sessionId)
        this.#renewal ??= this.#renew();
      await this.#renewal;
      // The client may have cancelled it meanwhile.
      if (this.#isAwaited(pending)) await this.#request(pending, false);
    }
  }

  /**
   * Many servers say so with 400, not 404. But a 400 may also be about the request itself, which
   * must not be sent twice, so it counts only if a ping in that session is refused too.
   */
  async #isForgotten(session: string, error: unknown): Promise<boolean> {
    const status = statusOf(error);
    if (status !== 400) return status === 404 && !isUnknownMethod(error);
    const ping = {
      jsonrpc: "2.0",
      id: `desk-${randomUUID()}`,
      method: "ping",
    } as const;
    this.#ownPings.add(ping.id);
    const refusal = await within(PATIENCE, this.#transport.send(ping)).catch(
      (thrown) => thrown,
    );
    const isRefused = statusOf(refusal) === 400 || statusOf(refusal) === 404;
    if (isRefused) this.#ownPings.delete(ping.id);
    // Another request may have begun a new session meanwhile.
    return (
      (isRefused && !isUnknownMethod(refusal)) ||
      session !== this.#transport.sessionId
    );
  }

  /** The client cannot see that the session has ended, so its handshake is made again for it. */
  async #renew(): Promise<void> {
    const request = { ...this.#handshake, id: "desk-handshake" };
    await new Promise<void>((settle) => {
      const pending = { request, stop: new AbortController(), settle };
      this.#pending.set(keyOf(request.id), pending);
      this.#request(pending, false);
    });
    await this.#transport
      .send({ jsonrpc: "2.0", method: "notifications/initialized" })
      .catch(() => {});
    this.#renewal = undefined;
  }

  #receive(message: Fields): void {
    if (this.#ownPings.delete(message.id)) return;
    const key = keyOf(message.id);
    const pending = "method" in message ? undefined : this.#pending.get(key);
    const result = fieldsOf(message.result);
    const method = pending?.request.method;
    if (method === "tools/list") this.#mirrored.sawList(result);
    if (method === "initialize" && typeof result.protocolVersion === "string") {
      this.#transport.setProtocolVersion(result.protocolVersion);
    }
    if (pending) this.#pending.delete(key);
    if (pending?.settle) pending.settle();
    else
      this.#reader(withNumbersRestored(JSON.stringify(message)))?.catch(
        () => {},
      );
    if (this.#isEnding) this.end();
  }

  #isAwaited(pending: Pending): boolean {
    return this.#pending.get(keyOf(pending.request.id)) === pending;
  }

  #fail(pending: Pending, error: unknown): void {
    if (!this.#isAwaited(pending)) return;
    const key = keyOf(pending.request.id);
    this.#receive(JSON.parse(errorLine(key, ...faultOf(error, this.#origin))));
  }
}

export function remoteServer(remote: Remote): OpenServer {
  return (reader) => new RemoteServer(remote, reader);
}
