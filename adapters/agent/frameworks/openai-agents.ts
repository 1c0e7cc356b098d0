import { isObject } from "../../../src/input/json.ts";
import { textBlock, wrapWithNote } from "../client/note.ts";
import { type FrameworkOptions, NotRun, toolGate } from "./gate.ts";

export type { FrameworkOptions };

interface Definition {
  name?: string;
  outputSchema?: unknown;
  execute(
    input: unknown,
    context?: unknown,
    details?: { toolCall?: { callId?: string } },
  ): unknown;
}

/** The SDK drops unknown fields from these blocks, so the note must be a block of its own. */
const isBlock = (item: unknown) =>
  isObject(item) && ["text", "image", "file"].includes(String(item.type));

/** The SDK passes a result through its Zod schema, which would strip or refuse the note. */
function keepingNote(schema: unknown): unknown {
  if (!isObject(schema) || typeof schema.parse !== "function") return schema;
  const parseOwn = schema.parse.bind(schema);
  const parse = (output: unknown) => {
    if (!isObject(output) || !output.desk_note) return parseOwn(output);
    const { desk_note, ...own } = output;
    return { ...parseOwn(own), desk_note };
  };
  return Object.create(schema, { parse: { value: parse } });
}

/**
 * `const stripeTool = guardTool(tool, { connector: "stripe" })`, to use in place of the SDK's `tool`.
 * It wraps the definition, because a built tool turns its errors into text that looks like a success.
 */
export function guardTool<Make extends (definition: never) => { name: string }>(
  tool: Make,
  options: FrameworkOptions,
): Make {
  const gate = toolGate(options);
  const make = (definition: Definition) => {
    const hasSchema = definition.outputSchema !== undefined;
    const execute: Definition["execute"] = async (input, context, details) => {
      try {
        const { result, note } = await gate({
          name: made.name,
          id: details?.toolCall?.callId,
          input,
          context: [context, details],
          run: (toRun) => definition.execute(toRun, context, details),
        });
        if (!note) return result;
        const blocks = [result].flat();
        return !hasSchema && blocks.length > 0 && blocks.every(isBlock)
          ? [...blocks, textBlock(note)]
          : wrapWithNote(result, note);
      } catch (error) {
        // The SDK hides a thrown error's message from the model, so return it, unless an output
        // schema forbids text.
        if (error instanceof NotRun && !hasSchema) return error.message;
        throw error;
      }
    };
    const name = definition.name || definition.execute.name;
    const outputSchema = keepingNote(definition.outputSchema);
    const made = tool({ ...definition, name, execute, outputSchema } as never);
    return made;
  };
  return make as unknown as Make;
}
