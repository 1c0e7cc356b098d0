import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import { type Edit, withEdits } from "../../../src/calls/edit.ts";
import { isObject } from "../../../src/input/json.ts";
import { parseStrictJson } from "../../../src/input/strict-json.ts";
import { Refusal } from "../../../src/refusal.ts";
import { textBlock } from "../client/note.ts";

export type Fields = Record<string, unknown>;

/** A `tools/call` request, with the line it came in, which is what the server gets. */
export interface ToolCall {
  line: string;
  id: unknown;
  /** The id as it was written: JavaScript would round a long one. */
  idText: string;
  /** The arguments as they were written, for the same reason. */
  argsText: string;
  params: Fields;
  meta: Fields;
}

export const PROTOCOL_VERSION = "io.modelcontextprotocol/protocolVersion";

/** The gate's error for a request that may have reached the server, but whose answer is lost. It is outside the range that MCP reserves. */
export const OUTCOME_UNKNOWN = -31098;
export const REFUSED = -32000;
export const METHOD_NOT_FOUND = -32601;
export const HEADER_MISMATCH = -32020;

export const AMBIGUOUS =
  "This message can be read in two ways, so it was not passed on.";

export function fieldsOf(value: unknown): Fields {
  return isObject(value) ? value : {};
}

/** From 2026-07-28 there is no handshake, and each request names its protocol. */
export function isSessionless({ params }: Fields): boolean {
  return PROTOCOL_VERSION in fieldsOf(fieldsOf(params)._meta);
}

/** Tells the id 1 from the id "1". */
export function keyOf(id: unknown): string {
  return JSON.stringify(id) ?? "";
}

/** Some servers take the first of two keys, and some match keys in any letter case. */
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

/** A line of the client's, with the place of each value in it. */
export interface Written {
  line: string;
  tree: Node | undefined;
}

export const writtenAs = (line: string): Written => ({
  line,
  tree: parseTree(line),
});

export function textAt({ line, tree }: Written, path: string[]): string {
  const node = tree && findNodeAtLocation(tree, path);
  return node ? line.slice(node.offset, node.offset + node.length) : "null";
}

/** The line with another value at `path`, if it has one there, and all else as it was written. */
export function withTextAt(line: string, path: string[], text: string): string {
  const tree = parseTree(line);
  const node = tree && findNodeAtLocation(tree, path);
  return node ? withNodeText(line, node, text) : line;
}

export function withNodeText(line: string, node: Node, text: string): string {
  return (
    line.slice(0, node.offset) + text + line.slice(node.offset + node.length)
  );
}

/** Whether a server could read another call in this line than the proxy does. */
export function isAmbiguous({ line, tree }: Written, message: Fields): boolean {
  // To some servers a lone carriage return starts a new message.
  if (line.trimEnd().includes("\r")) return true;
  if (hasLookalikeKey(tree, ["id", "method", "params"])) return true;
  if (message.method !== "tools/call") return false;
  const params = tree && findNodeAtLocation(tree, ["params"]);
  return hasLookalikeKey(params, ["name", "arguments"]);
}

export function idTextOf(written: Written): string {
  return textAt(written, ["id"]);
}

export function toolCallOf(written: Written, message: Fields): ToolCall {
  const params = fieldsOf(message.params);
  return {
    line: written.line,
    id: message.id,
    idText: idTextOf(written),
    argsText: textAt(written, ["params", "arguments"]),
    params,
    meta: fieldsOf(params._meta),
  };
}

/** The tool's name, and its arguments exactly as the server will read them. */
export function readTool({ argsText, params }: ToolCall) {
  const args = parseStrictJson(argsText) ?? {};
  if (typeof params.name === "string" && isObject(args)) {
    return { action: params.name, args };
  }
  throw new Refusal(
    "invalid",
    "A tools/call needs a name, and an object as its arguments.",
  );
}

/** The request with a person's edits in its arguments, and all else as the client wrote it. */
export function editedLine(call: ToolCall, edits: Edit[]): string {
  const args = JSON.stringify(withEdits(readTool(call).args, edits));
  return withTextAt(call.line, ["params", "arguments"], args);
}

function response(idText: string, field: string, value: Fields): string {
  return `{"jsonrpc":"2.0","id":${idText},"${field}":${JSON.stringify(value)}}`;
}

export function errorLine(idText: string, code: number, message: string) {
  return response(idText, "error", {
    code,
    message: `Decision Desk: ${message}`,
  });
}

/** A refusal in the form that reaches the model. */
export function refusalLine(call: ToolCall, reason: string): string {
  // A client that asked for a task accepts only a task or an error.
  if (call.params.task) return errorLine(call.idText, REFUSED, reason);
  return response(call.idText, "result", {
    content: [textBlock(`Decision Desk: ${reason}`)],
    isError: true,
    ...(PROTOCOL_VERSION in call.meta && { resultType: "complete" }),
  });
}
