// Adds an approver's edits and comment to a tool's result, so that the model reads them.
import { isObject } from "../../../src/input/json.ts";
import { type Answer, explain } from "./answer.ts";

/** The text for the model. Undefined unless an approver edited the call or gave a reason. */
export function approverNote(answer: Answer | undefined): string | undefined {
  if (answer?.status !== "approved") return undefined;
  if (!answer.edits && !answer.reason) return undefined;
  return `Decision Desk: ${explain(answer)}`;
}

export const textBlock = (text: string) => ({ type: "text", text });

/**
 * Many hosts show the model only the `structuredContent` of an MCP result, and only an error result
 * may omit it. So if the note cannot go in that field, the result becomes an error with this text.
 */
export function resultAsErrorText(json: string): string {
  return `The call ran, so do not repeat it. Its result is marked as an error only so that you see the note below. The result: ${json}`;
}

export function canCarryNote(
  result: unknown,
): result is string | Record<string, unknown> {
  if (typeof result === "string") return true;
  return isObject(result) && Object.getPrototypeOf(result) === Object.prototype;
}

/**
 * Appends the note to a string or an MCP result, or puts it in an object's `desk_note`. Other
 * results are unchanged.
 */
export function withNote(result: unknown, note: string): unknown {
  if (!canCarryNote(result)) return result;
  if (typeof result === "string") return `${result}\n\n${note}`;
  if (!Array.isArray(result.content)) return { ...result, desk_note: note };
  const { structuredContent, ...rest } = result;
  if (structuredContent == null) {
    return { ...result, content: [...result.content, textBlock(note)] };
  }
  const json = JSON.stringify(structuredContent);
  const moved = result.isError ? json : resultAsErrorText(json);
  const content = [...result.content, textBlock(moved), textBlock(note)];
  return { ...rest, content, isError: true };
}

/** Always adds the note, wrapping the result if need be. For frameworks that show the model any shape as text. */
export function wrapWithNote(result: unknown, note: string): unknown {
  if (typeof result === "string") return withNote(result, note);
  const fields = canCarryNote(result) ? Object(result) : { result };
  return { ...fields, desk_note: note };
}
