import { type Fields, fieldsOf } from "./messages.ts";

const BASE64 = /^=\?base64\?(.*)\?=$/;

function encoded(text: string): string {
  const isPlain = /^[!-~]([\t -~]*[!-~])?$/.test(text) && !BASE64.test(text);
  return isPlain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}

export function decoded(header: string): string {
  const base64 = BASE64.exec(header)?.[1];
  if (base64 === undefined) return header;
  const text = Buffer.from(base64, "base64").toString();
  // Node skips what is not Base64, where another reader might not.
  return Buffer.from(text).toString("base64") === base64 ? text : header;
}

/** Each header that a tool's schema names, with its argument. That is undefined if no header is due. */
export function mirroredArguments(
  schema: unknown,
  value: unknown,
): [string, unknown][] {
  const { properties, "x-mcp-header": name } = fieldsOf(schema);
  if (typeof name === "string") {
    return [
      [`Mcp-Param-${name}`, typeof value === "object" ? undefined : value],
    ];
  }
  return Object.entries(fieldsOf(properties)).flatMap(([key, inner]) =>
    mirroredArguments(inner, fieldsOf(value)[key]),
  );
}

/**
 * From 2026-07-28 a tool may want arguments repeated in headers, and refuses a call whose headers
 * differ. They are made from the call as it leaves, so they follow an approver's edit.
 */
export class MirroredArguments {
  readonly #schemas = new Map<unknown, unknown>();

  sawList({ tools = [] }: Fields): void {
    for (const tool of [tools].flat().map(fieldsOf)) {
      this.#schemas.set(tool.name, tool.inputSchema);
    }
  }

  headersOf({ name, arguments: args }: Fields): Record<string, string> {
    const headers = mirroredArguments(this.#schemas.get(name), args)
      .filter(([, value]) => value !== undefined)
      .map(([header, value]) => [header, encoded(String(value))]);
    return Object.fromEntries(headers);
  }
}
