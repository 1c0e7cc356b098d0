import {
  type JSONRPCMessage,
  SdkHttpError,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { objectIn } from "../../../../src/input/json.ts";
import { messageOf, Refusal } from "../../../../src/refusal.ts";
import { SECOND } from "../../../../src/time/duration.ts";
import type { Ending } from "../../child.ts";
import {
  errorLine,
  type Fields,
  fieldsOf,
  isSessionless,
  keyOf,
  OUTCOME_UNKNOWN,
} from "../messages.ts";
import type { OpenServer, Reader, Server } from "../server.ts";
import { MirroredArguments } from "./mirrored.ts";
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
/** Failures that come before a request has left this machine. */
const UNSENT =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|.*CONNECT_TIMEOUT|.*CERT.*)$/;

const within = (ms: number, work: Promise<unknown>) =>
  Promise.race([work, new Promise((done) => setTimeout(done, ms).unref())]);

const statusOf = (error: unknown) =>
  error instanceof SdkHttpError ? error.status : undefined;

/** A Streamable HTTP server, as a stream of messages. */
class RemoteServer implements Server {
  readonly ended: Promise<Ending>;
  readonly read: Promise<unknown>;
  readonly #origin: string;
  readonly #reader: Reader;
  readonly #transport: StreamableHTTPClientTransport;
  readonly #pending = new Map<string, Pending>();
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
      if (statusOf(error) !== 404 || !session || !mayRenew) {
        return this.#fail(pending, error);
      }
      if (session === this.#transport.sessionId)
        this.#renewal ??= this.#renew();
      await this.#renewal;
      // The client may have cancelled it meanwhile.
      if (this.#isAwaited(pending)) await this.#request(pending, false);
    }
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
    else this.#reader(JSON.stringify(message))?.catch(() => {});
    if (this.#isEnding) this.end();
  }

  #isAwaited(pending: Pending): boolean {
    return this.#pending.get(keyOf(pending.request.id)) === pending;
  }

  #fail(pending: Pending, error: unknown): void {
    if (!this.#isAwaited(pending)) return;
    const key = keyOf(pending.request.id);
    this.#receive(JSON.parse(errorLine(key, ...this.#faultOf(error))));
  }

  /** Never the body of the server's answer, which may repeat the credentials to the agent. */
  #faultOf(error: unknown): [code: number, words: string] {
    if (error instanceof Refusal) return [-32000, error.message];
    const server = `The server at ${this.#origin}`;
    const status = error instanceof UnauthorizedError ? 401 : statusOf(error);
    if (status === 401 || status === 403) {
      const fix = "Give `desk mcp` a --header, or sign in with --login.";
      return [-32000, `${server} refused the gate (HTTP ${status}). ${fix}`];
    }
    if (status && status < 500) {
      return [-32000, `${server} answered HTTP ${status}.`];
    }
    const { code } = fieldsOf(error instanceof Error ? error.cause : undefined);
    if (UNSENT.test(String(code))) {
      return [-32000, `${server} cannot be reached (${code}).`];
    }
    const cause = status ? `HTTP ${status}` : (code ?? messageOf(error));
    return [
      OUTCOME_UNKNOWN,
      `${server} failed (${cause}). It may have acted on the request all the same.`,
    ];
  }
}

export function remoteServer(remote: Remote): OpenServer {
  return (reader) => new RemoteServer(remote, reader);
}
