// Answers one hook event, in the same way for every coding agent.
import { messageOf, Refusal } from "../../../src/refusal.ts";
import { advise, explain, isApproved, mayRun } from "../client/answer.ts";
import { type AskOptions, ask } from "../client/ask.ts";
import type { Connection } from "../client/connection.ts";
import { reportOutcome, sendOutcome } from "../client/holds.ts";
import { approverNote } from "../client/note.ts";
import { askQuestion, withdrawQuestion } from "../client/question.ts";
import { isInProject } from "../workspace.ts";
import type {
  CallStep,
  CodingAgent,
  Dialog,
  HookEvent,
  HookMode,
  Reply,
  Step,
} from "./coding-agent.ts";
import { sessionSummary } from "./session-summary.ts";
import type { HookState } from "./state.ts";

export interface HookOptions extends HookMode, AskOptions {
  agent: CodingAgent;
  connection: Connection;
  state: HookState;
}

/** `desk doctor` sets this field on its test event, and looks for `TEST_CALL_ANSWERED` in the reply. */
export const TEST_CALL_FIELD = "desk_doctor";
export const TEST_CALL_ANSWERED = "The desk answered this test call.";

function reply(type: Reply["type"], text: string, input?: object): Reply {
  return { type, text: `Decision Desk: ${text}`, input };
}

/** Sends the call as already expired, so that the desk rejects it where it would post a card. */
async function replyToTestCall({ call }: CallStep, connection: Connection) {
  const expired = { ...call, expires_at: "2000-01-01T00:00:00Z" };
  await ask(connection, expired, { waitMs: 0 }).catch((error) => {
    const wouldBeHeld =
      error instanceof Refusal && error.message.includes("expires_at has");
    if (!wouldBeHeld) throw error;
  });
  return reply("deny", TEST_CALL_ANSWERED);
}

async function replyToDialog(
  dialog: Dialog,
  { connection, signal }: HookOptions,
  deadline: number,
): Promise<Reply> {
  const wait = { waitMs: Math.max(deadline - Date.now(), 0), signal };
  const results = await Promise.all(
    dialog.questions.map((one) => askQuestion(connection, one, wait)),
  );
  // The model gets each answer once. While any question is open, the answers are kept for the repeat.
  const answered = results.filter(({ status }) => status === "answered");
  const isAnyOpen = results.some(({ status }) => status === "timed_out");
  if (!isAnyOpen)
    await Promise.all(answered.map((one) => withdrawQuestion(connection, one)));
  const text = results
    .map(({ status, message }) =>
      isAnyOpen && status === "answered"
        ? "Answered. You get this answer when you ask again."
        : message,
    )
    .join("\n");
  const input =
    answered.length === results.length
      ? dialog.answered(results)
      : "Carry on with work that does not depend on it. To get any answer that you have not seen, ask again in the same words.";
  return typeof input === "string"
    ? reply("deny", `${text}\n${input}`)
    : reply("allow", text, input);
}

async function replyToCall(step: CallStep, options: HookOptions) {
  const { connection, state } = options;
  const deadline = Date.now() + options.waitMs;
  const call = { ...step.call, accepts_edits: step.applyEdits && true };
  const answer = await ask(connection, call, options);
  if (!mayRun(answer)) return reply("deny", advise(answer));

  let input: object | undefined;
  try {
    input = answer.edits ? step.applyEdits?.(answer.edits) : step.input;
  } catch (error) {
    const detail = `The approver's edit cannot be made, so the call did not run. ${messageOf(error)}`;
    await reportOutcome(connection, answer, { ok: false, detail });
    return reply("deny", detail);
  }
  const skipsPrompt = isApproved(answer) || options.unattended;
  try {
    const hold = answer.execution_id;
    const key = hold && step.outcomeKey(input);
    if (hold && key) await state.put(key, hold);
    if (skipsPrompt && step.promptKey)
      await state.put(step.promptKey, "waived");
  } catch (error) {
    // The approval is already used, so a failure to save state must not refuse the call.
    console.error(`The outcome will not be reported: ${messageOf(error)}`);
  }
  if (step.dialog) {
    input = isApproved(answer) ? step.dialog.approvedInput : undefined;
    if (!input) return replyToDialog(step.dialog, options, deadline);
  }
  if (!skipsPrompt && !step.input) return undefined;
  const note = approverNote(answer);
  return { ...reply("allow", explain(answer), input), note };
}

/** With no reply, the agent's own permission rules decide. */
async function replyTo(step: Step, event: HookEvent, options: HookOptions) {
  const { connection, state } = options;
  switch (step.type) {
    case "call":
      return event[TEST_CALL_FIELD] === true
        ? replyToTestCall(step, connection)
        : replyToCall(step, options);
    case "prompt":
      if (!(await state.take(step.key))) return undefined;
      return reply("allow", "The desk has already released this call.");
    case "start": {
      const own = step.workspace;
      // An HTTP hook runs at the desk, which cannot read the agent's checkouts.
      const isSameProject = (root: string) =>
        root === own?.root ||
        (own !== undefined && !options.workspace && isInProject(root, own));
      const text = await sessionSummary(connection, isSameProject);
      return text ? ({ type: "context", text } as const) : undefined;
    }
    case "outcome": {
      const hold = step.key && (await state.take(step.key));
      if (!hold || !step.outcome) return undefined;
      await sendOutcome(connection, hold, step.outcome).catch((error) => {
        // A conflict means that an MCP proxy behind the hook reported it first.
        if (error.code !== "conflict") throw error;
      });
      return undefined;
    }
    case "end":
      for (const key of await state.keys()) {
        if (key.startsWith(step.keyPrefix)) await state.take(key);
      }
      return undefined;
  }
}

/** Returns the JSON to give the agent, if any. If this throws, the caller must stop the tool. */
export async function outputFor(
  event: HookEvent,
  step: Step | undefined,
  options: HookOptions,
) {
  const result = step && (await replyTo(step, event, options));
  return result && options.agent.outputOf(result, event);
}
