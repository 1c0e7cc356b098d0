import { isObject } from "../../../src/input/json.ts";
import { textBlock, wrapWithNote } from "../client/note.ts";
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
  /** Every tool class implements this. It gets the input after schema validation. */
  _call?(
    input: unknown,
    manager?: unknown,
    config?: { toolCall?: { id?: string } },
  ): unknown;
}

const isBlock = (item: unknown) => isObject(item) && "type" in item;

/** A tool may return content blocks, a ToolMessage, or a Command that has one among its messages. */
function withNote(result: unknown, note: string): unknown {
  if (Array.isArray(result) && result.length > 0 && result.every(isBlock)) {
    return [...result, textBlock(note)];
  }
  if (!isObject(result) || !result.lc_direct_tool_output) {
    return wrapWithNote(result, note);
  }
  const { update } = result;
  const fields = Array.isArray(update) ? Object.fromEntries(update) : update;
  const message = [result, Object(fields).messages]
    .flat()
    .findLast((item) => isObject(item) && "tool_call_id" in item);
  if (message) {
    const { content } = message;
    message.content = Array.isArray(content)
      ? [...content, textBlock(note)]
      : wrapWithNote(content, note);
  }
  return result;
}

/**
 * `createAgent({ tools: guardTools([refund], { connector: "stripe" }) })`
 * This is not a middleware, because with any `wrapToolCall` a tool's own error ends the run.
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
        const { result, note } = await gate({
          name: tool.name,
          id: config?.toolCall?.id,
          input,
          context: [config],
          run: (toRun) => tool._call?.(toRun, manager, config),
        });
        if (!note) return result;
        if (!isPair || !Array.isArray(result)) return withNote(result, note);
        return result.with(0, withNote(result[0], note));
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
