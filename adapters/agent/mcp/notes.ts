// Adds an approver's note to a tool's result. Coding agents show the model `structuredContent` in
// place of `content`, so the note must go there too, and must still satisfy the tool's `outputSchema`.
import { applyEdits, type JSONPath, modify } from "jsonc-parser";
import { isObject } from "../../../src/input/json.ts";
import { resultAsErrorText, textBlock } from "../client/note.ts";
import { type Fields, fieldsOf, type Message } from "./message.ts";

interface Note {
  text: string;
  outputSchema: unknown;
}

/** With any of these keywords, declaring a property is not enough to make it valid. */
const OTHER_CONSTRAINTS =
  /^(\$ref|\$dynamicRef|allOf|anyOf|oneOf|not|if|const|enum|maxProperties|propertyNames|patternProperties|dependencies|dependentSchemas)$/;

function isClosed({ additionalProperties, unevaluatedProperties }: Fields) {
  const others = additionalProperties ?? unevaluatedProperties ?? true;
  return others !== true && JSON.stringify(others) !== "{}";
}

/** The field of `structuredContent` that can take the note, if any. */
function noteFieldOf(schema: Fields): "desk_note" | "content" | undefined {
  if (Object.keys(schema).some((key) => OTHER_CONSTRAINTS.test(key)))
    return undefined;
  const properties = fieldsOf(schema.properties);
  if (!isClosed(schema) || Object.keys(properties).join() !== "content")
    return "desk_note";
  // The reference servers repeat a result's content in a lone `content` field. Their schemas stay unchanged.
  const content = fieldsOf(properties.content);
  if (content.type === "array") return undefined;
  const isAnyString =
    content.type === "string" &&
    Object.keys(content).every((key) => /^(type|title|description)$/.test(key));
  return isAnyString ? "content" : "desk_note";
}

/** The output schema with `desk_note` declared, or undefined if it needs no change. */
export function schemaWithNote(outputSchema: unknown): Fields | undefined {
  const schema = fieldsOf(outputSchema);
  if (!isClosed(schema) || noteFieldOf(schema) !== "desk_note")
    return undefined;
  const desk_note = {
    type: "string",
    description: "What the person who approved this call changed or wrote.",
  };
  const properties = { ...fieldsOf(schema.properties), desk_note };
  return { ...schema, properties };
}

/** `isWrapped` means that the tool's `result` or `error` lies inside the response's own `result`. */
function withNote(response: Message, note: Note, isWrapped = false): string {
  const { result, error } = isWrapped ? response.result : response.fields;
  const prefix = isWrapped ? ["result"] : [];
  let { line } = response;
  // A value of `undefined` removes the field, and a path that ends in -1 appends to a list.
  function set(path: JSONPath, value: unknown) {
    line = applyEdits(line, modify(line, [...prefix, ...path], value, {}));
    return line;
  }
  const append = (text: string) =>
    set(["result", "content", -1], textBlock(text));

  const { message } = fieldsOf(error);
  if (typeof message === "string")
    return set(["error", "message"], `${message}\n\n${note.text}`);
  if (!isObject(result)) return line;
  if (!Array.isArray(result.content)) set(["result", "content"], []);

  const { structuredContent: structure, isError } = result;
  const path = ["result", "structuredContent"];
  const field = noteFieldOf(fieldsOf(note.outputSchema));
  if (isObject(structure) && field) {
    const before = field === "content" ? `${structure.content}\n\n` : "";
    set([...path, field], before + note.text);
  } else if (structure != null) {
    const json = response.textAt([...prefix, ...path]);
    const mustBeError = note.outputSchema != null && !isError;
    set(path, undefined);
    append(mustBeError ? resultAsErrorText(json) : json);
    if (mustBeError) set(["result", "isError"], true);
  }
  return append(note.text);
}

/** A call that becomes a task has its result fetched by a later request, so its note is kept until then. */
export class Notes {
  readonly #byTaskId = new Map<unknown, Note>();
  /** The requests in flight that may return the result of such a task. */
  readonly #fetches = new Map<string, { note: Note; isWrapped: boolean }>();

  /** Returns the response to a tool call as the client should get it. */
  addTo(response: Message, note: Note): string {
    const { task, taskId, resultType } = response.result;
    if (resultType === "input_required") return response.line;
    if (!task && resultType !== "task") return withNote(response, note);
    this.#byTaskId.set(fieldsOf(task).taskId ?? taskId, note);
    return response.line;
  }

  onRequest({ key, method, params }: Message): void {
    const note = this.#byTaskId.get(params.taskId);
    if (note && (method === "tasks/result" || method === "tasks/get"))
      this.#fetches.set(key, { note, isWrapped: method === "tasks/get" });
  }

  /** Returns any other response as the client should get it. */
  onResponse(response: Message): string {
    const fetch = this.#fetches.get(response.key);
    this.#fetches.delete(response.key);
    return fetch
      ? withNote(response, fetch.note, fetch.isWrapped)
      : response.line;
  }
}
