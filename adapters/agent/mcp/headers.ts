// From 2026-07-28, HTTP headers repeat parts of a request's body, so that a proxy can act on them.
// A tool's input schema names the arguments to repeat, with `x-mcp-header`.
import type { IncomingHttpHeaders } from "node:http";
import { fieldsOf, type Message, PROTOCOL_VERSION } from "./message.ts";

type Header = [name: string, value: unknown];

const BASE64 = /^=\?base64\?(.*)\?=$/;

function encode(text: string): string {
  const isPlain = /^[!-~]([\t -~]*[!-~])?$/.test(text) && !BASE64.test(text);
  return isPlain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}

function decode(header: string): string {
  const base64 = BASE64.exec(header)?.[1];
  if (base64 === undefined) return header;
  const text = Buffer.from(base64, "base64").toString();
  // Node skips characters that are not Base64, and another reader might not.
  return Buffer.from(text).toString("base64") === base64 ? text : header;
}

/** Each header that the schema names, with its argument. An undefined value means that it must be absent. */
function paramHeaders(schema: unknown, value: unknown): Header[] {
  const { properties, "x-mcp-header": name } = fieldsOf(schema);
  if (typeof name === "string")
    return [
      [`Mcp-Param-${name}`, typeof value === "object" ? undefined : value],
    ];
  return Object.entries(fieldsOf(properties)).flatMap(([key, inner]) =>
    paramHeaders(inner, fieldsOf(value)[key]),
  );
}

/** The argument headers for a call that is leaving the gate, so they include an approver's edit. */
export function headersFor({ params }: Message, inputSchema: unknown) {
  const headers = paramHeaders(inputSchema, params.arguments)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => [name, encode(String(value))] as const);
  return Object.fromEntries(headers);
}

function nameOf({ method, params }: Message): unknown {
  if (method === "tools/call" || method === "prompts/get") return params.name;
  if (method === "resources/read") return params.uri;
  return String(method).startsWith("tasks/") ? params.taskId : undefined;
}

function matches(header: string, value: unknown): boolean {
  if (typeof value !== "number") return header === String(value);
  return /^-?\d+(\.\d+)?$/.test(header) && Number(header) === value;
}

/**
 * Says how an incoming request's headers differ from its body. A proxy in front would then see a
 * different call.
 */
export function headerMismatch(
  headers: IncomingHttpHeaders,
  request: Message,
  inputSchema: unknown,
): string | undefined {
  // The protocol lets a server treat a request with no version header as an older client's.
  const areRequired =
    request.isSessionless && "mcp-protocol-version" in headers;
  const standard: Header[] = [
    ["MCP-Protocol-Version", request.meta[PROTOCOL_VERSION]],
    ["Mcp-Method", request.method],
    ["Mcp-Name", nameOf(request)],
  ];
  for (const [name, value] of [
    ...standard.filter(([, value]) => value !== undefined),
    ...paramHeaders(inputSchema, request.params.arguments),
  ]) {
    const given = headers[name.toLowerCase()]?.toString();
    if (given === undefined) {
      if (value === undefined || !areRequired) continue;
      return `The ${name} header is missing.`;
    }
    const text = /^Mcp-(Name|Param)/.test(name) ? decode(given) : given;
    if (value === undefined || !matches(text, value))
      return `The ${name} header does not match the body.`;
  }
  return undefined;
}
