// From 2026-07-28 headers repeat parts of the body, so that a proxy in front can act on them.
// If the two differed, that proxy and the gate would each see another call.
import type { IncomingHttpHeaders } from "node:http";
import {
  type Fields,
  fieldsOf,
  isSessionless,
  PROTOCOL_VERSION,
} from "../messages.ts";
import { decoded, mirroredArguments } from "../mirrored.ts";

function nameOf(method: unknown, { name, uri, taskId }: Fields): unknown {
  if (method === "tools/call" || method === "prompts/get") return name;
  if (method === "resources/read") return uri;
  return String(method).startsWith("tasks/") ? taskId : undefined;
}

function agrees(header: string, value: unknown): boolean {
  if (typeof value !== "number") return header === String(value);
  return /^-?\d+(\.\d+)?$/.test(header) && Number(header) === value;
}

/** What is wrong with a request's headers, if anything. */
export function headerMismatch(
  headers: IncomingHttpHeaders,
  request: Fields,
  inputSchema: unknown,
): string | undefined {
  // The protocol lets a server take a request with no version header as an early one.
  const areRequired =
    isSessionless(request) && "mcp-protocol-version" in headers;
  const params = fieldsOf(request.params);
  const expected: [string, unknown][] = [
    ["MCP-Protocol-Version", fieldsOf(params._meta)[PROTOCOL_VERSION]],
    ["Mcp-Method", request.method],
    ["Mcp-Name", nameOf(request.method, params)],
  ];
  const standard = expected.filter(([, value]) => value !== undefined);
  const mirrored = mirroredArguments(inputSchema, params.arguments);
  for (const [name, value] of [...standard, ...mirrored]) {
    const given = headers[name.toLowerCase()]?.toString();
    if (given === undefined) {
      if (value !== undefined && areRequired) {
        return `The ${name} header is missing.`;
      }
      continue;
    }
    const text = /^Mcp-(Name|Param)/.test(name) ? decoded(given) : given;
    if (value === undefined || !agrees(text, value)) {
      return `The ${name} header does not match the body.`;
    }
  }
  return undefined;
}
