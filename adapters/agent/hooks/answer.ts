// Answers one hook event, in the same way for every coding agent.
import { messageOf, Refusal } from "../../../src/refusal.ts";
import { advise, explain, isApproved, mayRun } from "../client/answer.ts";
import { type AskOptions, ask } from "../client/ask.ts";
import type { Connection } from "../client/connection.ts";
import { reportOutcome, sendOutcome } from "../client/holds.ts";
import { approverNote } from "../client/note.ts";
import { askQuestion, withdrawQuestion } from "../client/question.ts";
import { adviceOn, type Running } from "../sandbox/advice.ts";
import { noteYes, voidTicket } from "../sandbox/ticket.ts";
import { isInProject } from "../workspace.ts";
import type {
  CallStep,
  CodingAgent,
  Dialog,
  HookEvent,
  HookMode,
  OutcomeStep,
  Reply,
  Step,
} from "./coding-agent.ts";
import { inputOf, textIn } from "./events.ts";
import { prepareCall } from "./prepare-call.ts";
import { noteIfBypassed } from "./routes.ts";
import { sessionSummary } from "./session-summary.ts";
import type { LocalSetup } from "./shell-call.ts";
import type { HookState } from "./state.ts";

export interface HookOptions extends HookMode, AskOptions {
  agent: CodingAgent;
  connection: Connection;
  state: HookState;
  local?: LocalSetup;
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

const runningKey = (key: string) => `${key}-running`;

async function replyToCall(
  step: CallStep,
  event: HookEvent,
  options: HookOptions,
) {
  const { connection, state } = options;
  const deadline = Date.now() + options.waitMs;
  const { workspace, release } = await prepareCall(step, options);
  const accepts_edits = step.applyEdits && true;
  const call = { ...step.call, workspace, accepts_edits };
  const answer = await ask(connection, call, options);
  if (!mayRun(answer)) return reply("deny", advise(answer));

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
  let released: Awaited<ReturnType<NonNullable<typeof release>>>;
  try {
    const isYes = answer.status === "approved" && !answer.by_grant;
    if (isYes && options.local) noteYes();
    const edited = answer.edits && textIn({ ...input }, "command");
    released = await release?.(edited ?? step.shell?.command ?? "", isYes);
  } catch (error) {
    return refuse(`The command did not run. ${messageOf(error)}`);
  }
  const command = released?.rewritten;
  const confined = command
    ? { ...(input ?? inputOf(event)), command }
    : undefined;

  const skipsPrompt = isApproved(answer) || options.unattended;
  try {
    const hold = answer.execution_id;
    const key = (hold || released) && step.outcomeKey(confined ?? input);
    if (key && hold) await state.put(key, hold);
    if (key && released)
      await state.put(runningKey(key), JSON.stringify(released.running));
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
  const sandbox = released && { confined, ticket: released.running.ticket };
  if (!skipsPrompt && !step.input)
    return sandbox && { ...reply("pass", explain(answer)), ...sandbox };
  const note = approverNote(answer);
  return { ...reply("allow", explain(answer), input), note, ...sandbox };
}

async function replyToOutcome(step: OutcomeStep, options: HookOptions) {
  const { connection, state } = options;
  const { key, outcome, printed } = step;
  if (!key) return undefined;
  const hold = await state.take(key);
  if (hold && outcome) {
    await sendOutcome(connection, hold, outcome).catch((error) => {
      // A conflict means that an MCP proxy behind the hook reported it first.
      if (error.code !== "conflict") throw error;
    });
  }
  const isConfined = options.local?.sandbox && !step.isStillRunning;
  const stored = isConfined && (await state.take(runningKey(key)));
  if (!stored) return undefined;
  const running: Running = JSON.parse(stored);
  if (outcome?.ok) noteIfBypassed(running.ticket);
  voidTicket(running.ticket);
  const text = printed && adviceOn(running, printed.text, printed.hasFailed);
  return text ? ({ type: "context", text } as const) : undefined;
}

/** With no reply, the agent's own permission rules decide. */
async function replyTo(step: Step, event: HookEvent, options: HookOptions) {
  const { connection, state } = options;
  switch (step.type) {
    case "call":
      return event[TEST_CALL_FIELD] === true
        ? replyToTestCall(step, connection)
        : replyToCall(step, event, options);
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
    case "outcome":
      return replyToOutcome(step, options);
    case "end":
      for (const key of await state.keys()) {
        const value = key.startsWith(step.keyPrefix) && (await state.take(key));
        if (value && key.endsWith(runningKey("")))
          voidTicket(JSON.parse(value).ticket);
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
