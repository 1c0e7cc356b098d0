import { type Fields, fieldsOf } from "../messages.ts";

function encoded(text: string): string {
  const isPlain =
    /^[!-~]([\t -~]*[!-~])?$/.test(text) && !/^=\?base64\?.*\?=$/.test(text);
  return isPlain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}

function headersIn(schema: unknown, value: unknown): [string, string][] {
  if (value == null) return [];
  const { properties, "x-mcp-header": name } = fieldsOf(schema);
  if (typeof name === "string" && typeof value !== "object") {
    return [[`Mcp-Param-${name}`, encoded(String(value))]];
  }
  return Object.entries(fieldsOf(properties)).flatMap(([key, inner]) =>
    headersIn(inner, fieldsOf(value)[key]),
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
    return Object.fromEntries(headersIn(this.#schemas.get(name), args));
  }
}
