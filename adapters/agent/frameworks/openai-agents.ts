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

/**
 * `const stripeTool = guardTool(tool, { connector: "stripe" })`, to use in place of the SDK's `tool`.
 * A finished tool turns its errors into text, so from outside a failure would pass for a success.
 */
export function guardTool<Make extends (definition: never) => { name: string }>(
  tool: Make,
  options: FrameworkOptions,
): Make {
  const gate = toolGate(options);
  const make = (definition: Definition) => {
    const execute: Definition["execute"] = async (input, context, details) => {
      try {
        const { result, noted } = await gate({
          name: made.name,
          id: details?.toolCall?.callId,
          input,
          context: [context, details],
          run: (toRun) => definition.execute(toRun, context, details),
        });
        return noted(result);
      } catch (error) {
        // The SDK keeps a thrown error's words from the model. A text would not fit an output schema.
        const isText = definition.outputSchema === undefined;
        if (error instanceof NotRun && isText) return error.message;
        throw error;
      }
    };
    const name = definition.name || definition.execute.name;
    const made = tool({ ...definition, name, execute } as never);
    return made;
  };
  return make as unknown as Make;
}
