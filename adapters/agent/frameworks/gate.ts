// What the adapters share. They know a framework by its shapes alone, and import none.
import { isObject } from "../../../src/input/json.ts";
import { messageOf, Refusal } from "../../../src/refusal.ts";
import type { Answer } from "../client/answer.ts";
import { DeskClient, type GuardOptions } from "../client/client.ts";
import { noteOf } from "../client/note.ts";
import { signalsIn } from "../client/signals.ts";
import { Released } from "./released.ts";

type ToolOptions = GuardOptions<Record<string, unknown>>;

/** Those of `guard`, for every tool. A tool's name is its action. */
export interface FrameworkOptions extends Omit<ToolOptions, "action"> {
  /** By default, one made from DESK_URL and DESK_TOKEN. */
  desk?: DeskClient;
  /** What differs for a tool, by its name. */
  tools?: Record<string, Partial<ToolOptions>>;
}

export interface ToolUse {
  name: string;
  /** The model's id for this use. */
  id: string | undefined;
  input: unknown;
  /** What the framework passes beside the input, with its abort signal somewhere in it. */
  context: unknown[];
  run(input: unknown): unknown;
}

/** The tool did not run. The message is for the model. */
export class NotRun extends Error {}

/** A tool that streams has acted only when its stream has ended. */
async function finalOf(output: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(output))) return output;
  let last: unknown;
  for await (last of output as AsyncIterable<unknown>);
  return last;
}

/** Gives a function that runs a tool on the desk's word, or rejects with NotRun. Its `note` is for the model. */
export function toolGate({
  desk = new DeskClient(),
  tools = {},
  ...common
}: FrameworkOptions) {
  const released = new Released();
  return async ({ name, id, input, context, run }: ToolUse) => {
    const options = { ...common, action: name, ...tools[name] };
    const args = isObject(input) ? input : { input };
    let approval: Answer | undefined;
    let hasStarted = false;
    const onApproved = (answer: Answer, ...given: unknown[]) => {
      released.add(id, [name, args]);
      approval = answer;
      return options.onApproved?.(answer, ...given);
    };
    const guarded = desk.guard(
      { ...options, onApproved },
      async (toRun: Record<string, unknown>, ..._context: unknown[]) => {
        hasStarted = true;
        // In a list, so that `guard` leaves the note of an edit to the adapter.
        return [
          await finalOf(await run(isObject(input) ? toRun : toRun.input)),
        ];
      },
    );
    try {
      released.refuseReplay(id, [name, args]);
      const [result] = await guarded(args, ...context);
      return { result, note: noteOf(approval) };
    } catch (error) {
      if (approval) released.forget(id, [name, args]);
      const signals = signalsIn([options.signal, ...context]);
      if (hasStarted || signals.some(({ aborted }) => aborted)) throw error;
      const lead = error instanceof Refusal ? "The call was not run. " : "";
      const words = `Decision Desk: ${lead}${messageOf(error)}`;
      throw new NotRun(words, { cause: error });
    }
  };
}

/** To pass over such a tool in silence would leave it ungated. */
export function cannotGuard(name: string): Refusal {
  return new Refusal(
    "invalid",
    `The tool ${JSON.stringify(name)} does not run in this process, so it cannot be guarded. Add it beside the guarded tools.`,
  );
}
