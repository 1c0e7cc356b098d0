import { canCarryNote, textBlock, wrapWithNote } from "../client/note.ts";
import { cannotGuard, type FrameworkOptions, toolGate } from "./gate.ts";

export type { FrameworkOptions };

/** What the model is shown of a result. */
interface ModelOutput {
  type: string;
  value?: unknown;
  reason?: string;
}

interface Finished {
  toolCallId?: string;
  output: unknown;
}

interface Tool {
  outputSchema?: unknown;
  toModelOutput?(finished: Finished): ModelOutput | PromiseLike<ModelOutput>;
  execute?(input: unknown, options?: { toolCallId?: string }): unknown;
}

function defaultModelOutput({ output = null }: Finished): ModelOutput {
  return { type: typeof output === "string" ? "text" : "json", value: output };
}

function withNote(shown: ModelOutput, note: string): ModelOutput {
  const { type, value, reason = "" } = shown;
  if (type === "execution-denied") {
    return { ...shown, reason: `${reason}\n\n${note}` };
  }
  return type === "content"
    ? { ...shown, value: [...(value as unknown[]), textBlock(note)] }
    : { ...shown, value: wrapWithNote(value, note) };
}

/** `generateText({ tools: guardTools({ refund }, { connector: "stripe" }) })` */
export function guardTools<Tools extends Record<string, object>>(
  tools: Tools,
  options: FrameworkOptions,
): Tools {
  const gate = toolGate(options);
  const guard = (name: string, tool: Tool): Tool => {
    if (!tool.execute) throw cannotGuard(name);
    /** By call id: the notes that cannot go in a result without changing its type. */
    const notes = new Map<string | undefined, string>();
    const toModelOutput = async (finished: Finished) => {
      const shown = await (tool.toModelOutput?.(finished) ??
        defaultModelOutput(finished));
      const note = notes.get(finished.toolCallId);
      return note ? withNote(shown, note) : shown;
    };
    const guarded: Tool = {
      ...tool,
      ...(tool.toModelOutput && { toModelOutput }),
      // A refusal is thrown, and the SDK hands its message to the model.
      async execute(input, given) {
        const { result, note } = await gate({
          name,
          id: given?.toolCallId,
          input,
          context: [given],
          run: (toRun) => tool.execute?.(toRun, given),
        });
        notes.delete(given?.toolCallId);
        if (!note) return result;
        // Prefer the result itself, where the note is also saved with the chat history.
        if (canCarryNote(result) && !tool.toModelOutput && !tool.outputSchema) {
          return wrapWithNote(result, note);
        }
        notes.set(given?.toolCallId, note);
        guarded.toModelOutput = toModelOutput;
        return result;
      },
    };
    return guarded;
  };
  return Object.fromEntries(
    Object.entries(tools).map(([name, tool]) => [name, guard(name, tool)]),
  ) as Tools;
}
