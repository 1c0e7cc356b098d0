import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { WebSocketServer } from "ws";
import { Faults } from "./faults.mjs";
import { Rejection, Violation } from "./rejection.mjs";

/** Node reads a part's header only with the spaces and quotes that grammY leaves out. */
function spaced(bytes) {
  const text = bytes
    .toString("latin1")
    .replaceAll("disposition:form-data;name", "disposition: form-data; name")
    .replace(/";filename=([^\r]*)/g, '"; filename="$1"');
  return Buffer.from(text, "latin1");
}

/** Reads JSON, a form or a multipart upload into fields and files. */
async function readBody(incoming) {
  const bytes = await buffer(incoming);
  const type = incoming.headers["content-type"] ?? "";
  if (bytes.length === 0) return { body: {}, files: [] };
  if (type.includes("json")) return { body: JSON.parse(bytes), files: [] };
  if (!type.includes("form")) return { body: {}, files: [{ bytes }] };
  const headers = { "content-type": type };
  const body = {};
  const files = [];
  const form = await new Response(spaced(bytes), { headers }).formData();
  for (const [field, value] of form) {
    if (typeof value === "string") body[field] = value;
    else {
      const content = Buffer.from(await value.arrayBuffer());
      files.push({ name: value.name, bytes: content });
    }
  }
  return { body, files };
}

function send(response, { status = 200, headers = {}, json }) {
  const type = json === undefined ? {} : { "content-type": "application/json" };
  response.writeHead(status, { ...type, ...headers });
  response.end(json === undefined ? undefined : JSON.stringify(json));
}

/** The transport that the fakes share: HTTP and WebSocket on one port, the records, and the faults. */
export class Loopback {
  requests = [];
  refusals = [];
  violations = [];
  faults = new Faults();
  #http = createServer({ keepAliveTimeout: 600_000 });
  #sockets = new WebSocketServer({ server: this.#http });

  /** `api` names a request, answers it, and words a refusal or a rate limit as its platform does. */
  async listen(api, onSocket) {
    this.#http.on("request", (incoming, response) => {
      this.#serve(api, incoming, response).catch((error) => {
        if (incoming.readableAborted) return;
        this.violate(incoming.url, `The fake failed: ${error.stack}`);
        send(response, { status: 500 });
      });
    });
    this.#sockets.on("connection", (socket, incoming) => {
      socket.on("error", () => socket.terminate());
      onSocket(socket, incoming);
    });
    await once(this.#http.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#http.address().port}`;
    this.socketUrl = this.url.replace("http", "ws");
  }

  violate(method, detail, error = "rule_broken") {
    this.violations.push({ method, error, detail });
  }

  async #serve(api, incoming, response) {
    const url = new URL(incoming.url, this.url);
    const request = api.identify({
      verb: incoming.method,
      path: decodeURIComponent(url.pathname),
      query: Object.fromEntries(url.searchParams),
      authorization: incoming.headers.authorization,
      ...(await readBody(incoming)),
      at: Date.now(),
      onClose: (listener) => response.once("close", listener),
    });
    this.requests.push(request);
    const fault = this.faults.striking(request);
    request.fault = fault?.kind;
    if (fault?.kind === "stall") await fault.wait();
    const reply = await this.#answer(api, request, fault);
    if (fault?.kind === "delay") await fault.wait();
    if (fault?.kind === "lost_reply") incoming.socket.resetAndDestroy();
    else send(response, reply);
  }

  async #answer(api, request, fault) {
    if (fault?.kind === "rate_limit") return api.rateLimited(fault.retryAfter);
    if (fault?.kind === "server_error") return { status: 500 };
    try {
      if (fault?.kind === "error") {
        throw new Rejection(fault.error ?? api.defaultError);
      }
      return await api.answer(request);
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      const { code, detail } = error;
      request.error = code;
      this.refusals.push({ method: request.method, error: code, detail });
      if (error instanceof Violation)
        this.violate(request.method, detail, code);
      return api.refuse(error);
    }
  }

  dropSockets() {
    for (const socket of this.#sockets.clients) socket.terminate();
  }

  async close() {
    this.faults.clear();
    this.dropSockets();
    this.#sockets.close();
    const closed = once(this.#http.close(), "close");
    this.#http.closeAllConnections();
    await closed;
  }
}
