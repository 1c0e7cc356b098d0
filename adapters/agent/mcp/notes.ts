// Puts an approver's note into the server's messages, and leaves all else as the server wrote it.
import { applyEdits, type JSONPath, modify } from "jsonc-parser";
import { isObject } from "../../../src/input/json.ts";
import { resultAsErrorText, textBlock } from "../client/note.ts";
import { type Fields, fieldsOf, keyOf, textAt, writtenAs } from "./messages.ts";
import { roomIn } from "./output-schema.ts";

export interface Note {
  text: string;
  outputSchema: unknown;
}

/** `undefined` removes the field, and a path that ends in -1 adds to a list. */
function withValue(line: string, path: JSONPath, value: unknown): string {
  return applyEdits(line, modify(line, path, value, {}));
}

/** `at` is the path in the line of `reply`, which has the tool's `result` or an `error`. */
function withNote(line: string, at: string[], reply: Fields, note: Note) {
  const { message } = fieldsOf(reply.error);
  if (typeof message === "string") {
    const path = [...at, "error", "message"];
    return withValue(line, path, `${message}\n\n${note.text}`);
  }
  if (!isObject(reply.result)) return line;
  const { content, structuredContent: structure, isError } = reply.result;
  const structurePath = [...at, "result", "structuredContent"];
  let noted = line;
  const set = (path: JSONPath, value: unknown) => {
    noted = withValue(noted, [...at, "result", ...path], value);
  };
  if (!Array.isArray(content)) set(["content"], []);

  // Coding agents show the model the structure in place of the content.
  const room = isObject(structure) ? roomIn(note.outputSchema) : "none";
  if (room === "field") {
    set(["structuredContent", "desk_note"], note.text);
  } else if (room === "text") {
    const text = `${fieldsOf(structure).content}\n\n${note.text}`;
    set(["structuredContent", "content"], text);
  } else if (structure != null) {
    const json = textAt(writtenAs(line), structurePath);
    const isRequired = note.outputSchema != null && !isError;
    set(["structuredContent"], undefined);
    set(
      ["content", -1],
      textBlock(isRequired ? resultAsErrorText(json) : json),
    );
    if (isRequired) set(["isError"], true);
  }
  set(["content", -1], textBlock(note.text));
  return noted;
}

/** A call that becomes a task has its result fetched later, so its note waits for that. */
export class Notes {
  readonly #byTask = new Map<unknown, Note>();
  /** The requests in flight that may bring the result of such a task. */
  readonly #fetches = new Map<string, { note: Note; isWrapped: boolean }>();

  /** Gives the response to a tool call, as the client should get it. */
  add(note: Note, response: Fields, line: string): string {
    const { task, taskId, resultType } = fieldsOf(response.result);
    if (resultType === "input_required") return line;
    if (!task && resultType !== "task")
      return withNote(line, [], response, note);
    this.#byTask.set(fieldsOf(task).taskId ?? taskId, note);
    return line;
  }

  sawRequest({ id, method, params }: Fields): void {
    const note = this.#byTask.get(fieldsOf(params).taskId);
    if (!note || (method !== "tasks/result" && method !== "tasks/get")) return;
    this.#fetches.set(keyOf(id), { note, isWrapped: method === "tasks/get" });
  }

  /** Gives a line to send in place of the server's, if it has the result of a task with a note. */
  sawReply(message: Fields, line: string): string | undefined {
    const fetch = this.#fetches.get(keyOf(message.id));
    if (!fetch || "method" in message) return undefined;
    this.#fetches.delete(keyOf(message.id));
    return fetch.isWrapped
      ? withNote(line, ["result"], fieldsOf(message.result), fetch.note)
      : withNote(line, [], message, fetch.note);
  }
}
