import {
  applyEdits,
  findNodeAtLocation,
  type JSONPath,
  type Node,
  parseTree,
} from "jsonc-parser";
import { isObject, objectIn } from "../../../src/input/json.ts";

export type Fields = Record<string, unknown>;

export const PROTOCOL_VERSION = "io.modelcontextprotocol/protocolVersion";

export const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const HEADER_MISMATCH = -32020;
export const REFUSED = -32000;
/** The request may have reached the server, but its response is lost. The code is outside MCP's reserved range. */
export const OUTCOME_UNKNOWN = -31098;

export const AMBIGUOUS =
  "This message can be read in two ways, so it was not passed on.";

export function fieldsOf(value: unknown): Fields {
  return isObject(value) ? value : {};
}

/** A map key for a request id, which tells the id 1 from the id "1". */
export function keyOf(id: unknown): string {
  return JSON.stringify(id) ?? "";
}

export function rpcLine(fields: Fields): string {
  return JSON.stringify({ jsonrpc: "2.0", ...fields });
}

/** The id is given as JSON text, since JavaScript would round a long number. */
export function responseLine(
  idText: string,
  field: "result" | "error",
  value: Fields,
) {
  return `{"jsonrpc":"2.0","id":${idText},"${field}":${JSON.stringify(value)}}`;
}

export function errorLine(idText: string, code: number, reason: string) {
  const message = `Decision Desk: ${reason}`;
  return responseLine(idText, "error", { code, message });
}

/** Some servers take the first of two equal keys, and some match keys in any letter case. */
function hasLookalikeKey(object: Node | undefined, names: string[]): boolean {
  if (object?.type !== "object") return false;
  const keys: string[] = (object.children ?? []).map(
    (property) => property.children?.[0]?.value,
  );
  return names.some((name) => {
    const alike = keys.filter(
      (key) => key.toUpperCase() === name.toUpperCase(),
    );
    return alike.length > 1 || alike.some((key) => key !== name);
  });
}

/**
 * A JSON-RPC message together with the line that it came in. The proxy forwards and edits that line,
 * and never serializes the message again, so whatever it does not change arrives byte for byte.
 */
export class Message {
  readonly line: string;
  /** False if the line is not a JSON object. `fields` is then empty. */
  readonly isValid: boolean;
  readonly fields: Fields;
  readonly method: unknown;
  readonly params: Fields;
  readonly meta: Fields;
  readonly result: Fields;
  readonly error: Fields;
  readonly key: string;
  readonly isRequest: boolean;
  readonly isResponse: boolean;
  #tree: Node | undefined;

  constructor(line: string) {
    const fields = objectIn(line);
    this.line = line;
    this.isValid = fields !== undefined;
    this.fields = fields ?? {};
    this.method = fields?.method;
    this.params = fieldsOf(fields?.params);
    this.meta = fieldsOf(this.params._meta);
    this.result = fieldsOf(fields?.result);
    this.error = fieldsOf(fields?.error);
    this.key = keyOf(fields?.id);
    this.isResponse = this.method === undefined;
    this.isRequest = !this.isResponse && fields?.id != null;
  }

  /** Protocol 2026-07-28 has no handshake: each request names its protocol version. */
  get isSessionless(): boolean {
    return PROTOCOL_VERSION in this.meta;
  }

  /** Whether a server could read a different call in this line than the proxy does. */
  get isAmbiguous(): boolean {
    // Some servers treat a lone carriage return as the start of a new message.
    if (this.line.trimEnd().includes("\r")) return true;
    if (hasLookalikeKey(this.#nodeAt([]), ["id", "method", "params"]))
      return true;
    if (this.method !== "tools/call") return false;
    return hasLookalikeKey(this.#nodeAt(["params"]), ["name", "arguments"]);
  }

  /** The JSON text at `path`, exactly as it was written. */
  textAt(path: JSONPath): string {
    const node = this.#nodeAt(path);
    if (!node) return "null";
    return this.line.slice(node.offset, node.offset + node.length);
  }

  /** The line with new JSON text at each of these paths that exists in it. */
  lineWith(...replacements: [path: JSONPath, text: string][]): string {
    const edits = replacements.flatMap(([path, content]) => {
      const node = this.#nodeAt(path);
      return node ? { offset: node.offset, length: node.length, content } : [];
    });
    return applyEdits(this.line, edits);
  }

  /** An error response to this request. */
  errorLine(code: number, reason: string): string {
    return errorLine(this.textAt(["id"]), code, reason);
  }

  #nodeAt(path: JSONPath): Node | undefined {
    this.#tree ??= parseTree(this.line);
    return this.#tree && findNodeAtLocation(this.#tree, path);
  }
}
