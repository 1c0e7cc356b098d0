import { isObject } from "../../../src/input/json.ts";

/**
 * A tool's result with words about the edit where a model will read them: after a text, as one more
 * block of an MCP result, or in a field of a plain object. Anything else keeps its shape, and so has no room.
 */
export function withEditNote(result: unknown, note: string): unknown {
  if (typeof result === "string") return `${result}\n\n${note}`;
  if (!isObject(result) || Object.getPrototypeOf(result) !== Object.prototype)
    return result;
  return Array.isArray(result.content)
    ? { ...result, content: [...result.content, { type: "text", text: note }] }
    : { ...result, desk_note: note };
}
