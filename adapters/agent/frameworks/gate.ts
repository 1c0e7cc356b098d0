// What the framework adapters share. They rely on the shape of each framework's objects, and import
// no framework.
import { isObject } from "../../../src/input/json.ts";
import { messageOf, Refusal } from "../../../src/refusal.ts";
import type { Answer } from "../client/answer.ts";
import { DeskClient, type GuardOptions } from "../client/client.ts";
import { approverNote } from "../client/note.ts";
import { abortSignalsIn } from "../client/tool-arguments.ts";
import { ReplayGuard } from "./replay-guard.ts";

type ToolOptions = GuardOptions<Record<string, unknown>>;

/** The options of `guard`, applied to every tool. Each tool's name is its action. */
export interface FrameworkOptions extends Omit<ToolOptions, "action"> {
  /** By default, one made from DESK_URL and DESK_TOKEN. */
  desk?: DeskClient;
  /** Overrides for single tools, by name. */
  tools?: Record<string, Partial<ToolOptions>>;
}

interface ToolUse {
  name: string;
  /** The model's id for this use. */
  id: string | undefined;
  input: unknown;
  /** The framework's other arguments to the tool, which include its abort signal. */
  context: unknown[];
  run(input: unknown): unknown;
}

/** The tool did not run. The message is for the model. */
export class NotRun extends Error {}

/** Drains a streaming tool, since it has not finished acting until its stream ends. */
async function lastValueOf(output: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(output))) return output;
  let last: unknown;
  for await (last of output as AsyncIterable<unknown>);
  return last;
}

/** Returns a function that runs a tool if the desk releases it, and otherwise rejects with NotRun. */
export function toolGate({
  desk = new DeskClient(),
  tools = {},
  ...common
}: FrameworkOptions) {
  const replays = new ReplayGuard();
  return async ({ name, id, input, context, run }: ToolUse) => {
    const options = { ...common, action: name, ...tools[name] };
    const args = isObject(input) ? input : { input };
    let approval: Answer | undefined;
    let hasStarted = false;
    const onApproved = (answer: Answer, ...given: unknown[]) => {
      replays.add(id, [name, args]);
      approval = answer;
      return options.onApproved?.(answer, ...given);
    };
    const guarded = desk.guard(
      { ...options, onApproved },
      async (toRun: Record<string, unknown>, ..._context: unknown[]) => {
        hasStarted = true;
        const output = await run(isObject(input) ? toRun : toRun.input);
        // `guard` adds no note to a list, which leaves each adapter to add it in its framework's way.
        return [await lastValueOf(output)];
      },
    );
    try {
      replays.check(id, [name, args]);
      const [result] = await guarded(args, ...context);
      return { result, note: approverNote(approval) };
    } catch (error) {
      if (approval) replays.forget(id, [name, args]);
      const signals = abortSignalsIn([options.signal, ...context]);
      if (hasStarted || signals.some(({ aborted }) => aborted)) throw error;
      const lead = error instanceof Refusal ? "The call was not run. " : "";
      const message = `Decision Desk: ${lead}${messageOf(error)}`;
      throw new NotRun(message, { cause: error });
    }
  };
}

/** Skipping such a tool silently would leave it ungated, so it is an error. */
export function cannotGuard(name: string): Refusal {
  return new Refusal(
    "invalid",
    `The tool ${JSON.stringify(name)} does not run in this process, so it cannot be guarded. Add it beside the guarded tools.`,
  );
}
