import { cannotGuard, type FrameworkOptions, toolGate } from "./gate.ts";

export type { FrameworkOptions };

interface Tool {
  execute?(input: unknown, options?: { toolCallId?: string }): unknown;
}

/** `generateText({ tools: guardTools({ refund }, { connector: "stripe" }) })` */
export function guardTools<Tools extends Record<string, object>>(
  tools: Tools,
  options: FrameworkOptions,
): Tools {
  const gate = toolGate(options);
  const guard = (name: string, tool: Tool): Tool => {
    if (!tool.execute) throw cannotGuard(name);
    return {
      ...tool,
      // A refusal is thrown, and the SDK hands its message to the model.
      async execute(input, given) {
        const { result, noted } = await gate({
          name,
          id: given?.toolCallId,
          input,
          context: [given],
          run: (toRun) => tool.execute?.(toRun, given),
        });
        return noted(result);
      },
    };
  };
  return Object.fromEntries(
    Object.entries(tools).map(([name, tool]) => [name, guard(name, tool)]),
  ) as Tools;
}
