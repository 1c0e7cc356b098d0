// Asks the desk about a tool call, and turns its answer into the hook's reply.
import { messageOf } from "../../../src/refusal.ts";
import {
  type Answer,
  advise,
  explain,
  isApproved,
  mayRun,
} from "../client/answer.ts";
import { type AskOptions, ask, type CallRequest } from "../client/ask.ts";
import { reportOutcome } from "../client/holds.ts";
import { approverNote } from "../client/note.ts";
import { noteYes } from "../sandbox/ticket.ts";
import type { CallStep, HookEvent, Reply } from "./coding-agent.ts";
import { inputOf, textIn } from "./events.ts";
import { type HookOptions, reply } from "./options.ts";
import { onlyTalksToDesk, withPass } from "./pass.ts";
import { prepareCall } from "./prepare-call.ts";
import { stopWaitingFor } from "./turns.ts";

/** A call, with all that the agent's machine knows about it. */
export type Prepared = Awaited<ReturnType<typeof prepareCall>> & {
  step: CallStep;
  event: HookEvent;
};

export const runningKey = (key: string) => `${key}-running`;

export async function prepare(
  step: CallStep,
  event: HookEvent,
  options: HookOptions,
): Promise<Prepared> {
  return { step, event, ...(await prepareCall(step, event, options)) };
}

export function askAbout(
  { step, workspace, describe }: Prepared,
  options: HookOptions & Pick<AskOptions, "hold">,
  flags?: Partial<CallRequest>,
): Promise<Answer> {
  const accepts_edits = step.applyEdits && true;
  const call = { ...step.call, workspace, accepts_edits, ...flags };
  return ask(options.connection, call, {
    ...options,
    describe,
    onPending: ({ execution_id }) => options.onWait?.(execution_id),
  });
}

/**
 * Takes a shell command's checkpoint and leaves its ticket. `input` is the tool's, if it differs from
 * the model's. Returns the input with its command rewritten, if it must be.
 */
export async function releaseCommand(
  { step, event, release }: Prepared,
  input: object | undefined,
  isYes: boolean,
  options: HookOptions,
) {
  const given = input ?? inputOf(event);
  const original = step.shell?.command ?? "";
  const command = (input && textIn({ ...input }, "command")) ?? original;
  const released = await release?.(command, isYes);
  const ticket = released?.running.ticket;
  const passed = await withPass(step, command, ticket, options);
  const rewritten = released?.rewritten ?? passed;
  const confined = rewritten ? { ...given, command: rewritten } : undefined;
  const key = released && step.outcomeKey(confined ?? input);
  if (key)
    await options.state.put(runningKey(key), JSON.stringify(released.running));
  return { confined, ticket };
}

/** Tells the model why the call did not run. If it still waits, the session will hear how it ends. */
async function refusalOf(
  { step }: Prepared,
  answer: Answer,
  options: HookOptions,
): Promise<Reply> {
  const { status, execution_id: hold } = answer;
  if (status === "pending_approval" && hold)
    await stopWaitingFor(hold, step.call, options);
  return reply("deny", advise(answer));
}

export async function replyToAnswer(
  prepared: Prepared,
  answer: Answer,
  options: HookOptions,
): Promise<Reply> {
  if (!mayRun(answer)) return refusalOf(prepared, answer, options);
  const { step } = prepared;
  const { connection, state } = options;
  async function refuse(detail: string) {
    await reportOutcome(connection, answer, { ok: false, detail });
    return reply("deny", detail);
  }
  let input: object | undefined;
  try {
    input = answer.edits ? step.applyEdits?.(answer.edits) : step.input;
  } catch (error) {
    return refuse(
      `The approver's edit cannot be made, so the call did not run. ${messageOf(error)}`,
    );
  }
  let sandbox: Awaited<ReturnType<typeof releaseCommand>>;
  try {
    const isYes =
      answer.status === "approved" && !answer.by_grant && !answer.prompted;
    if (isYes && options.local) noteYes();
    sandbox = await releaseCommand(prepared, input, isYes, options);
  } catch (error) {
    return refuse(`The command did not run. ${messageOf(error)}`);
  }

  const skipsPrompt =
    isApproved(answer) ||
    options.unattended ||
    onlyTalksToDesk(step.shell?.command);
  try {
    const hold = answer.execution_id;
    const key = hold && step.outcomeKey(sandbox.confined ?? input);
    if (key) await state.put(key, hold);
    if (skipsPrompt && step.promptKey)
      await state.put(step.promptKey, "waived");
  } catch (error) {
    // The approval is already used, so a failure to save state must not refuse the call.
    console.error(`The outcome will not be reported: ${messageOf(error)}`);
  }
  if (step.questions?.approvedInput && isApproved(answer))
    input = step.questions.approvedInput;
  if (!skipsPrompt && !step.input)
    return { ...reply("pass", explain(answer)), ...sandbox };
  const note = approverNote(answer);
  return { ...reply("allow", explain(answer), input), note, ...sandbox };
}
