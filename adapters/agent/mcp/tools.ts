import { randomUUID } from "node:crypto";
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import type { Risk } from "../../../src/calls/call.ts";
import { SECOND } from "../../../src/time/duration.ts";
import { type Fields, fieldsOf, keyOf, withNodeText } from "./messages.ts";
import { widened } from "./output-schema.ts";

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

/** A list whose output schemas have room for an approver's note, and all else as it was written. */
function withRoomForNotes(line: string, tools: Fields[]): string {
  const schemas = tools.map(({ outputSchema }) => widened(outputSchema));
  const tree = schemas.some(Boolean) ? parseTree(line) : undefined;
  // From the end, so that the places of the earlier ones do not move.
  return schemas.reduceRight((sofar: string, schema, index) => {
    const path = ["result", "tools", index, "outputSchema"];
    const node = schema && tree && findNodeAtLocation(tree, path);
    return node ? withNodeText(sofar, node, JSON.stringify(schema)) : sofar;
  }, line);
}

export interface Tool {
  risk: Risk;
  inputSchema?: unknown;
  outputSchema?: unknown;
}

/** What is known of each tool, from the lists that the server gives. */
export class Tools {
  readonly #known = new Map<unknown, Tool & { staleAt: number }>();
  /** The `tools/list` requests in flight. The proxy's own have someone waiting. */
  readonly #lists = new Map<string, ((result: Fields) => void) | undefined>();
  readonly #toServer: (line: string) => void;
  #listing: Promise<void> | undefined;

  constructor(toServer: (line: string) => void) {
    this.#toServer = toServer;
  }

  /** A tool that the server does not list is taken at its worst. */
  async of(tool: string, meta: Fields): Promise<Tool> {
    // A client may call a tool without listing it, from a list it kept.
    if ((this.#known.get(tool)?.staleAt ?? 0) <= Date.now()) {
      this.#listing ??= this.#list(meta).finally(() => {
        this.#listing = undefined;
      });
      await this.#listing;
    }
    return this.#known.get(tool) ?? { risk: "destructive" };
  }

  /** The tool as it was last listed, however long ago. */
  async lastListed(tool: string, meta: Fields): Promise<Tool> {
    return this.#known.get(tool) ?? this.of(tool, meta);
  }

  sawRequest(message: Fields): void {
    if (message.method !== "tools/list") return;
    this.#lists.set(keyOf(message.id), undefined);
  }

  /** Learns from a message of the server's. Gives the line for the client, or nothing if it was for the proxy alone. */
  sawReply(message: Fields, line: string): string | undefined {
    if (message.method === "notifications/tools/list_changed") {
      this.#known.clear();
    }
    const key = keyOf(message.id);
    if ("method" in message || !this.#lists.has(key)) return line;
    const waiting = this.#lists.get(key);
    this.#lists.delete(key);
    const result = fieldsOf(message.result);
    const staleAt = Date.now() + lifeOf(result);
    const tools = [result.tools ?? []].flat().map(fieldsOf);
    for (const { name, annotations, inputSchema, outputSchema } of tools) {
      const risk = riskIn(fieldsOf(annotations));
      this.#known.set(name, { risk, inputSchema, outputSchema, staleAt });
    }
    waiting?.(result);
    return waiting ? undefined : withRoomForNotes(line, tools);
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
