import {
  cannotGuard,
  type FrameworkOptions,
  NotRun,
  toolGate,
} from "./gate.ts";

export type { FrameworkOptions };

interface Tool {
  name: string;
  responseFormat?: string;
  /** What every tool class implements. It gets the input once that has met the schema. */
  _call?(
    input: unknown,
    manager?: unknown,
    config?: { toolCall?: { id?: string } },
  ): unknown;
}

/**
 * `createAgent({ tools: guardTools([refund], { connector: "stripe" }) })`
 * Not a middleware: any `wrapToolCall` makes the tools' own errors end the run.
 */
export function guardTools<const Tools extends readonly { name: string }[]>(
  tools: Tools,
  options: FrameworkOptions,
): { -readonly [At in keyof Tools]: Tools[At] } {
  const gate = toolGate(options);
  const guard = (tool: Tool): Tool => {
    if (!tool._call) throw cannotGuard(tool.name);
    const isPair = tool.responseFormat === "content_and_artifact";
    const _call: Tool["_call"] = async (input, manager, config) => {
      try {
        const { result, noted } = await gate({
          name: tool.name,
          id: config?.toolCall?.id,
          input,
          context: [config],
          run: (toRun) => tool._call?.(toRun, manager, config),
        });
        if (!isPair || !Array.isArray(result)) return noted(result);
        return result.with(0, noted(result[0]));
      } catch (error) {
        // A thrown error would tell the model to fix its mistakes and try again.
        if (!(error instanceof NotRun)) throw error;
        return isPair ? [error.message, undefined] : error.message;
      }
    };
    return Object.assign(Object.create(Object.getPrototypeOf(tool)), tool, {
      _call,
    });
  };
  return tools.map(guard) as never;
}
