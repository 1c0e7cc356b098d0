// Answers one hook event, in the same way for every coding agent.
import { Refusal } from "../../../src/refusal.ts";
import { ask, newIdempotencyKey } from "../client/ask.ts";
import type { Connection } from "../client/connection.ts";
import { askAbout, prepare, replyToAnswer } from "./call.ts";
import type {
  CallStep,
  HookEvent,
  Reply,
  SessionStep,
  Step,
} from "./coding-agent.ts";
import { dialogsOf, remember } from "./dialogs.ts";
import { type HookOptions, reply } from "./options.ts";
import { forgetUses, replyToOutcome } from "./outcome.ts";
import { replyToPrompt } from "./prompt.ts";
import { replyToQuestions } from "./questions.ts";
import { offerDialog, passOnAnswer } from "./terminal.ts";
import { replyToSession } from "./turns.ts";

/** `desk doctor` sets this field on its test event, and looks for `TEST_CALL_ANSWERED` in the reply. */
export const TEST_CALL_FIELD = "desk_doctor";
export const TEST_CALL_ANSWERED = "The desk answered this test call.";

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

async function replyToCall(
  step: CallStep,
  event: HookEvent,
  given: HookOptions,
): Promise<Reply | undefined> {
  const { use, questions } = step;
  // A question's dialog has no yes, and a yes on its card would not answer it.
  const isQuestion = questions && !questions.approvedInput;
  const terminal = isQuestion ? undefined : step.terminal;
  const deadline = Date.now() + given.waitMs;
  const options = { ...given, idempotencyKey: newIdempotencyKey() };
  const prepared = await prepare(step, event, options);
  const atOnce = { ...options, waitMs: 0, onWait: undefined };
  let answer =
    terminal && (await askAbout(prepared, atOnce, { at_terminal: true }));
  if (use && terminal && answer?.status === "pending_approval") {
    const offer = await offerDialog(
      prepared,
      answer,
      { use, terminal },
      options,
    );
    if (offer) return offer;
    answer = await askAbout(prepared, {
      ...options,
      hold: answer.execution_id,
    });
  }
  answer ??= await askAbout(prepared, options);
  const result = await replyToAnswer(prepared, answer, options);
  if (result.type === "deny") return result;

  const isYes = answer.status === "approved" && !answer.by_grant;
  // An HTTP hook is not asked about prompts, and must not keep the unmasked input in Redis.
  if (use && isYes && !questions && options.self) {
    const input = result.confined ?? result.input ?? use.input;
    await remember({ ...use, input }, { stage: "waived" }, options).catch(
      () => {},
    );
  }
  // At a terminal the agent shows its questions, and they reach the desk with its prompt.
  if (questions && !result.input) {
    if (step.terminal || !options.unattended) return undefined;
    const waitMs = Math.max(deadline - Date.now(), 0);
    return replyToQuestions(step, questions, { ...options, waitMs });
  }
  const isSilent = result.type === "pass" && !result.confined && !result.ticket;
  return isSilent ? undefined : result;
}

const stuckKey = (session: string) => `${session}-main-stuck`;

/** No event says that a stuck session has gone on, so its next tool's outcome does. */
async function replyToStuck(step: SessionStep, options: HookOptions) {
  const dialogs = await dialogsOf(options, step.id);
  const isOnDesk = dialogs.some(
    ({ stage, hold, questions }) => stage === "shown" && (hold ?? questions),
  );
  if (isOnDesk) return undefined;
  await options.state.put(stuckKey(step.id), "yes");
  return replyToSession(step, options);
}

/** With no reply, the agent's own permission rules decide. */
async function replyTo(step: Step, event: HookEvent, options: HookOptions) {
  switch (step.type) {
    case "call":
      return event[TEST_CALL_FIELD] === true
        ? replyToTestCall(step, options.connection)
        : replyToCall(step, event, options);
    case "prompt":
      return replyToPrompt(step, event, options);
    case "answered":
      return passOnAnswer(step.use, step.isYes, options);
    case "outcome": {
      const result = await replyToOutcome(step, options);
      const id = String(event.session_id);
      if (!(await options.state.take(stuckKey(id)))) return result;
      const working = { type: "session", id, state: "working" } as const;
      const news = await replyToSession(working, options);
      const text = [result?.text, news?.text].filter(Boolean).join("\n");
      return text ? ({ type: "context", text } as const) : undefined;
    }
    case "end":
      await forgetUses(step.keyPrefix, options);
      return step.session && replyToSession(step.session, options);
    case "session":
      return step.state === "stuck"
        ? replyToStuck(step, options)
        : replyToSession(step, options);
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
