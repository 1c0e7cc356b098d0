import { randomUUID } from "node:crypto";
import type { JSONPath } from "jsonc-parser";
import pTimeout from "p-timeout";
import type { Risk } from "../../../src/calls/call.ts";
import { SECOND } from "../../../src/time/duration.ts";
import { type Fields, fieldsOf, Message, rpcLine } from "./message.ts";
import { schemaWithNote } from "./notes.ts";

const LIST_TIMEOUT_MS = 5 * SECOND;

export interface Tool {
  risk: Risk;
  inputSchema?: unknown;
  outputSchema?: unknown;
}

/** By the protocol's defaults, a tool is destructive unless it says otherwise. */
function riskOf({ readOnlyHint, destructiveHint }: Fields): Risk {
  if (destructiveHint === true) return "destructive";
  if (readOnlyHint === true) return "read";
  return destructiveHint === false ? "write" : "destructive";
}

/**
 * From 2026-07-28, whose results have a `resultType`, a list is valid for its `ttlMs`. In older
 * protocols it is valid until the server says that it has changed.
 */
function ttlOf({ ttlMs, resultType }: Fields): number {
  if (typeof ttlMs === "number") return ttlMs;
  return resultType === undefined ? Infinity : 0;
}

/** A cache of the server's tools, filled from the `tools/list` responses that pass through. */
export class Tools {
  readonly #cache = new Map<unknown, Tool & { expiresAt: number }>();
  /** The `tools/list` requests in flight. The proxy's own requests have a callback. */
  readonly #requests = new Map<
    string,
    ((result: Fields) => void) | undefined
  >();
  readonly #toServer: (request: Message) => void;
  #refreshing: Promise<void> | undefined;

  constructor(toServer: (request: Message) => void) {
    this.#toServer = toServer;
  }

  /** The tool that a request calls. One that the server does not list counts as destructive. */
  async calledBy({ params, meta }: Message): Promise<Tool> {
    // A client may call a tool from a list that it saved earlier, without listing again.
    if ((this.#cache.get(params.name)?.expiresAt ?? 0) <= Date.now()) {
      this.#refreshing ??= this.#refresh(meta).finally(() => {
        this.#refreshing = undefined;
      });
      await this.#refreshing;
    }
    return this.#cache.get(params.name) ?? { risk: "destructive" };
  }

  /** The input schema of the tool that a request calls, even if its list has expired. */
  async inputSchemaFor(request: Message): Promise<unknown> {
    const { name } = request.params;
    if (request.method !== "tools/call" || typeof name !== "string")
      return undefined;
    return (this.#cache.get(name) ?? (await this.calledBy(request)))
      .inputSchema;
  }

  onClientMessage({ method, key }: Message): void {
    if (method === "tools/list") this.#requests.set(key, undefined);
  }

  /** Returns the message for the client, or undefined if it answers a request of the proxy's own. */
  onServerMessage(message: Message): Message | undefined {
    const { method, key, result } = message;
    if (method === "notifications/tools/list_changed") this.#cache.clear();
    if (!message.isResponse || !this.#requests.has(key)) return message;
    const callback = this.#requests.get(key);
    this.#requests.delete(key);

    const expiresAt = Date.now() + ttlOf(result);
    const schemas: [JSONPath, string][] = [];
    for (const [at, tool] of [result.tools ?? []].flat().entries()) {
      const { name, annotations, inputSchema, outputSchema } = fieldsOf(tool);
      const risk = riskOf(fieldsOf(annotations));
      this.#cache.set(name, { risk, inputSchema, outputSchema, expiresAt });
      const schema = schemaWithNote(outputSchema);
      const path = ["result", "tools", at, "outputSchema"];
      if (schema) schemas.push([path, JSON.stringify(schema)]);
    }
    callback?.(result);
    return callback ? undefined : new Message(message.lineWith(...schemas));
  }

  async #refresh(callMeta: Fields): Promise<void> {
    // If the server does not list an expired tool again in time, its old risk must not be trusted.
    for (const tool of this.#cache.values()) {
      if (tool.expiresAt <= Date.now()) tool.risk = "destructive";
    }
    // With no handshake, each request must name its protocol and client.
    const protocol = Object.entries(callMeta).filter(([key]) =>
      /^io\.modelcontextprotocol\/(protocolVersion|client)/.test(key),
    );
    const _meta =
      protocol.length > 0 ? Object.fromEntries(protocol) : undefined;
    const deadline = Date.now() + LIST_TIMEOUT_MS;
    let cursor: unknown;
    do {
      const milliseconds = Math.max(deadline - Date.now(), 1);
      const page = this.#requestPage({ cursor, _meta });
      cursor = (await pTimeout(page, { milliseconds, message: false }))
        ?.nextCursor;
    } while (cursor && Date.now() < deadline);
  }

  #requestPage(params: Fields): Promise<Fields> {
    const id = `desk-${randomUUID()}`;
    const request = new Message(rpcLine({ id, method: "tools/list", params }));
    return new Promise((resolve) => {
      this.#requests.set(request.key, resolve);
      this.#toServer(request);
    });
  }
}
