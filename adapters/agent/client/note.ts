// How a tool's result tells the model what an approver changed or wrote.
import { isObject } from "../../../src/input/json.ts";
import { type Answer, explain } from "./answer.ts";

/** Undefined unless an approver edited the call or wrote something. */
export function noteOf(answer: Answer | undefined): string | undefined {
  if (answer?.status !== "approved") return undefined;
  if (!answer.edits && !answer.reason) return undefined;
  return `Decision Desk: ${explain(answer)}`;
}

export const textBlock = (text: string) => ({ type: "text", text });

/**
 * Many hosts show the model an MCP result's `structuredContent` and nothing else, and only an error
 * may leave it out. So where its schema has no room for the note, it moves into the text of an error.
 */
export function inPlaceOfStructure(json: string): string {
  return `The call ran, so do not repeat it. Its result is marked as an error only so that you see the note below. The result: ${json}`;
}

export function hasRoomForNote(
  result: unknown,
): result is string | Record<string, unknown> {
  if (typeof result === "string") return true;
  return isObject(result) && Object.getPrototypeOf(result) === Object.prototype;
}

/** The note goes after a text, in one more block of an MCP result, or in a field of a plain object. */
export function withNote(result: unknown, note: string): unknown {
  if (!hasRoomForNote(result)) return result;
  if (typeof result === "string") return `${result}\n\n${note}`;
  if (!Array.isArray(result.content)) return { ...result, desk_note: note };
  const { structuredContent, ...rest } = result;
  if (structuredContent == null) {
    return { ...result, content: [...result.content, textBlock(note)] };
  }
  const json = JSON.stringify(structuredContent);
  const moved = result.isError ? json : inPlaceOfStructure(json);
  const content = [...result.content, textBlock(moved), textBlock(note)];
  return { ...rest, content, isError: true };
}

/** For a result that a framework turns into text for the model, so that any shape will do. */
export function besideNote(result: unknown, note: string): unknown {
  if (typeof result === "string") return withNote(result, note);
  const fields = hasRoomForNote(result) ? Object(result) : { result };
  return { ...fields, desk_note: note };
}
