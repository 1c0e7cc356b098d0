import { objectIn } from "../../../src/input/json.ts";
import { messageOf, Refusal } from "../../../src/refusal.ts";
import { advise, explain, isApproved, mayRun } from "../client/answer.ts";
import { ask } from "../client/ask.ts";
import type { Connection } from "../client/connection.ts";
import { type Outcome, reportOutcome, sendOutcome } from "../client/holds.ts";
import { noteOf } from "../client/note.ts";
import { askQuestion, withdrawQuestion } from "../client/question.ts";
import { isInProject } from "../workspace.ts";
import { briefing } from "./briefing.ts";
import type {
  CallStep,
  CodingAgent,
  Dialog,
  HookEvent,
  Reply,
  Setting,
  Step,
} from "./coding-agent.ts";
import { PROBE_ANSWERED, PROBE_FIELD, sendProbe } from "./probe.ts";
import type { Memory } from "./running.ts";

export interface HookOptions extends Setting {
  agent: CodingAgent;
  connection: Connection;
  waitMs: number;
  memory: Memory;
  /** Ends a wait. The hold stays open, for the caller to withdraw. */
  signal?: AbortSignal;
  onHeld?: (id: string | undefined) => void;
}

const say = (type: Reply["type"], words: string, input?: object): Reply => ({
  type,
  text: `Decision Desk: ${words}`,
  input,
});

async function replyToDialog(
  dialog: Dialog,
  { connection, signal }: HookOptions,
  deadline: number,
): Promise<Reply> {
  const waiting = { waitMs: Math.max(deadline - Date.now(), 0), signal };
  const results = await Promise.all(
    dialog.questions.map((one) => askQuestion(connection, one, waiting)),
  );
  // The model gets each answer once. While a question still waits, the answers are kept for the repeat.
  const answered = results.filter(({ status }) => status === "answered");
  const isWaiting = results.some(({ status }) => status === "timed_out");
  if (!isWaiting)
    await Promise.all(answered.map((one) => withdrawQuestion(connection, one)));
  const words = results
    .map(({ status, message }) =>
      isWaiting && status === "answered"
        ? "Answered. You get this answer when you ask again."
        : message,
    )
    .join("\n");
  if (answered.length < results.length) {
    return say(
      "deny",
      `${words}\nCarry on with what does not depend on it. Asking again in the same words finds any answer that you have not had.`,
    );
  }
  const input = dialog.answered(results);
  return typeof input === "string"
    ? say("deny", `${words}\n${input}`)
    : say("allow", words, input);
}

async function replyToCall(step: CallStep, options: HookOptions) {
  const { connection, waitMs, unattended, memory, signal, onHeld } = options;
  const deadline = Date.now() + waitMs;
  const call = { ...step.call, accepts_edits: step.edited && true };
  const answer = await ask(connection, call, {
    waitMs,
    signal,
    onPending: ({ execution_id }) => onHeld?.(execution_id),
  });
  if (!mayRun(answer)) return say("deny", advise(answer));
  let input: object | undefined;
  try {
    input = answer.edits ? step.edited?.(answer.edits) : step.input;
  } catch (error) {
    const detail = `The approver's edit cannot be made, so the call did not run. ${messageOf(error)}`;
    await reportOutcome(connection, answer, { ok: false, detail });
    return say("deny", detail);
  }
  const skipsPrompt = isApproved(answer) || unattended;
  try {
    const use = answer.execution_id && step.use(input);
    if (use) await memory.put(use, `${answer.execution_id}`);
    if (skipsPrompt && step.prompt) await memory.put(step.prompt, "waived");
  } catch (error) {
    // The approval is spent by now, so a home that cannot be written must not undo it.
    console.error(`The outcome will not be reported: ${messageOf(error)}`);
  }
  if (step.dialog) {
    input = isApproved(answer) ? step.dialog.approved : undefined;
    if (!input) return replyToDialog(step.dialog, options, deadline);
  }
  if (!skipsPrompt && !step.input) return undefined;
  return { ...say("allow", explain(answer), input), note: noteOf(answer) };
}

async function report(
  { connection, memory }: HookOptions,
  use: string,
  outcome: Outcome | undefined,
) {
  const hold = await memory.take(use);
  if (!hold || !outcome) return;
  await sendOutcome(connection, hold, outcome).catch((error) => {
    // A proxy behind the hook has told how it went.
    if (!(error instanceof Refusal && error.code === "conflict")) throw error;
  });
}

/** No reply leaves the matter to the agent. */
async function replyTo(
  step: Step,
  options: HookOptions,
): Promise<Reply | undefined> {
  const { connection, memory } = options;
  switch (step.type) {
    case "call":
      return replyToCall(step, options);
    case "prompt":
      return (await memory.take(step.prompt))
        ? say("allow", "Cleared.")
        : undefined;
    case "start": {
      const { workspace: own } = step;
      // An HTTP hook runs at the desk, where the agent's checkouts cannot be read.
      const isHere = (root: string) =>
        root === own?.root ||
        (own !== undefined && !options.workspace && isInProject(root, own));
      const text = await briefing(connection, isHere);
      return text ? { type: "briefing", text } : undefined;
    }
    case "outcome":
      if (step.use) await report(options, step.use, step.outcome);
      return undefined;
    case "end":
      for (const use of await memory.names()) {
        if (use.startsWith(step.uses)) await memory.take(use);
      }
      return undefined;
  }
}

/** The JSON to give the agent, if any. Whatever it throws must stop the tool. */
export async function outputFor(
  event: HookEvent,
  step: Step | undefined,
  options: HookOptions,
) {
  if (step?.type === "call" && event[PROBE_FIELD] === true) {
    await sendProbe(options.connection, step.call);
    return options.agent.outputOf(say("deny", PROBE_ANSWERED), event);
  }
  const reply = step && (await replyTo(step, options));
  return reply && options.agent.outputOf(reply, event);
}

/** The same for an event as text. */
export async function answerHook(input: string, options: HookOptions) {
  const event = objectIn(input);
  if (!event) {
    throw new Refusal("invalid", "The hook's input is not a JSON object.");
  }
  const step = options.agent.stepOf(event, options);
  // Text that prints back the same lost nothing in parsing, which spares the usual call the strict parser.
  if (step?.type === "call" && JSON.stringify(event) !== input) {
    const strict = await import("../../../src/input/strict-json.ts");
    strict.parseStrictJson(input);
  }
  return outputFor(event, step, options);
}
