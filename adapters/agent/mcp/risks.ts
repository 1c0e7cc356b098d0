import { randomUUID } from "node:crypto";
import type { Risk } from "../../../src/calls/call.ts";
import { SECOND } from "../../../src/time/duration.ts";
import { type Fields, fieldsOf, keyOf } from "./messages.ts";

const LISTING_PATIENCE = 5 * SECOND;

/** By the protocol's defaults, a tool is destructive until it says otherwise. */
function riskIn({ readOnlyHint, destructiveHint }: Fields): Risk {
  if (destructiveHint === true) return "destructive";
  if (readOnlyHint === true) return "read";
  return destructiveHint === false ? "write" : "destructive";
}

/**
 * From 2026-07-28, whose results have a type, a server tells only subscribers of a change, and a
 * list lasts for its `ttlMs`. An older list lasts until the notice that it has changed.
 */
function lifeOf({ ttlMs, resultType }: Fields): number {
  if (typeof ttlMs === "number") return ttlMs;
  return resultType === undefined ? Number.POSITIVE_INFINITY : 0;
}

/** Each tool's risk, from the lists that the server gives. */
export class Risks {
  readonly #known = new Map<unknown, { risk: Risk; staleAt: number }>();
  /** The `tools/list` requests in flight. The proxy's own have someone waiting. */
  readonly #lists = new Map<string, ((result: Fields) => void) | undefined>();
  readonly #toServer: (line: string) => void;
  #listing: Promise<void> | undefined;

  constructor(toServer: (line: string) => void) {
    this.#toServer = toServer;
  }

  /** A tool that the server does not list is taken at its worst. */
  async of(tool: string, meta: Fields): Promise<Risk> {
    // A client may call a tool without listing it, from a list it kept.
    if ((this.#known.get(tool)?.staleAt ?? 0) <= Date.now()) {
      this.#listing ??= this.#list(meta).finally(() => {
        this.#listing = undefined;
      });
      await this.#listing;
    }
    return this.#known.get(tool)?.risk ?? "destructive";
  }

  sawRequest(message: Fields): void {
    if (message.method !== "tools/list") return;
    this.#lists.set(keyOf(message.id), undefined);
  }

  /** Learns from a message of the server's. True if it was for the proxy alone. */
  takes(message: Fields): boolean {
    if (message.method === "notifications/tools/list_changed") {
      this.#known.clear();
    }
    const key = keyOf(message.id);
    if ("method" in message || !this.#lists.has(key)) return false;
    const waiting = this.#lists.get(key);
    this.#lists.delete(key);
    const result = fieldsOf(message.result);
    const staleAt = Date.now() + lifeOf(result);
    for (const tool of [result.tools ?? []].flat().map(fieldsOf)) {
      const risk = riskIn(fieldsOf(tool.annotations));
      this.#known.set(tool.name, { risk, staleAt });
    }
    waiting?.(result);
    return waiting !== undefined;
  }

  async #list(callMeta: Fields): Promise<void> {
    for (const [tool, { staleAt }] of this.#known) {
      if (staleAt <= Date.now()) this.#known.delete(tool);
    }
    // With no handshake, each request says for itself which protocol it speaks.
    const protocol = Object.entries(callMeta).filter(([key]) =>
      /^io\.modelcontextprotocol\/(protocolVersion|client)/.test(key),
    );
    const _meta =
      protocol.length > 0 ? Object.fromEntries(protocol) : undefined;
    const deadline = Date.now() + LISTING_PATIENCE;
    let cursor: unknown;
    do {
      const page = await this.#page({ cursor, _meta }, deadline);
      cursor = page.nextCursor;
    } while (cursor && Date.now() < deadline);
  }

  #page(params: Fields, deadline: number): Promise<Fields> {
    const id = `desk-${randomUUID()}`;
    return new Promise((resolve) => {
      this.#lists.set(keyOf(id), resolve);
      setTimeout(resolve, deadline - Date.now(), {}).unref();
      const request = { jsonrpc: "2.0", id, method: "tools/list", params };
      this.#toServer(JSON.stringify(request));
    });
  }
}
