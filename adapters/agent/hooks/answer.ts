import { objectIn } from "../../../src/input/json.ts";
import { messageOf, Refusal } from "../../../src/refusal.ts";
import { advise, explain, isApproved, mayRun } from "../client/answer.ts";
import { ask } from "../client/ask.ts";
import type { Connection } from "../client/connection.ts";
import { reportOutcome, sendOutcome } from "../client/holds.ts";
import { briefing } from "./briefing.ts";
import type { CodingAgent, Reply, Step } from "./coding-agent.ts";
import { rememberHold, takeHold } from "./running.ts";

interface HookOptions {
  agent: CodingAgent;
  connection: Connection;
  waitMs: number;
  /** Lets allowed calls skip the agent's own prompt. */
  unattended: boolean;
}

/** No reply leaves the matter to the agent. */
async function replyTo(
  step: Step,
  { connection, waitMs, unattended }: HookOptions,
): Promise<Reply | undefined> {
  if (step.type === "start") {
    const text = await briefing(connection);
    return text ? { type: "briefing", text } : undefined;
  }
  if (step.type === "outcome") {
    const { use, ok, detail } = step;
    const hold = use && takeHold(use);
    if (hold) await sendOutcome(connection, hold, { ok, detail });
    return undefined;
  }
  const call = { ...step.call, accepts_edits: step.edited && true };
  const answer = await ask(connection, call, { waitMs });
  if (!mayRun(answer)) {
    return { type: "deny", text: `Decision Desk: ${advise(answer)}` };
  }
  let input: object | undefined;
  try {
    input = answer.edits && step.edited?.(answer.edits);
  } catch (error) {
    const detail = `The approver's edit cannot be made, so the call did not run. ${messageOf(error)}`;
    await reportOutcome(connection, answer, { ok: false, detail });
    return { type: "deny", text: `Decision Desk: ${detail}` };
  }
  if (answer.execution_id && step.use) {
    try {
      rememberHold(step.use, answer.execution_id);
    } catch (error) {
      // The approval is spent by now, so a home that cannot be written must not undo it.
      console.error(`The outcome will not be reported: ${messageOf(error)}`);
    }
  }
  if (!isApproved(answer) && !unattended) return undefined;
  return { type: "allow", text: `Decision Desk: ${explain(answer)}`, input };
}

/** Answers one event with the JSON for standard output. Whatever it throws must end in exit code 2. */
export async function answerHook(input: string, options: HookOptions) {
  const event = objectIn(input);
  if (!event) {
    throw new Refusal("invalid", "The hook's input is not a JSON object.");
  }
  const step = options.agent.stepOf(event);
  // Text that prints back the same lost nothing in parsing, which spares the usual call the strict parser.
  if (step?.type === "call" && JSON.stringify(event) !== input) {
    const strict = await import("../../../src/input/strict-json.ts");
    strict.parseStrictJson(input);
  }
  const reply = step && (await replyTo(step, options));
  return reply && options.agent.outputOf(reply, event);
}
