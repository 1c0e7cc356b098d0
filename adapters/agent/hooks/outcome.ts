// What the hook does after a tool has run, and after a turn or a session has ended.

import { SECOND } from "../../../src/time/duration.ts";
import { sendOutcome } from "../client/holds.ts";
import { answerQuestion, withdrawQuestion } from "../client/question.ts";
import { sleep } from "../client/wait.ts";
import { adviceOn, type Running } from "../sandbox/advice.ts";
import { voidTicket } from "../sandbox/ticket.ts";
import { runningKey } from "./call.ts";
import type { OutcomeStep, Reply, ToolUse } from "./coding-agent.ts";
import {
  abandon,
  claimKey,
  type Dialog,
  dialogsOf,
  isSameUse,
  withdrawDialog,
  withdrawUnshown,
} from "./dialogs.ts";
import type { HookOptions } from "./options.ts";
import { noteIfBypassed } from "./routes.ts";
import { sendOrKeep } from "./unsent.ts";

const UNSHOWN_AFTER_MS = 10 * SECOND;

async function sandboxAdvice(
  step: OutcomeStep,
  key: string,
  options: HookOptions,
) {
  const { outcome, printed, isStillRunning } = step;
  const isConfined = options.local?.sandbox && !isStillRunning;
  const stored = isConfined && (await options.state.take(runningKey(key)));
  if (!stored) return undefined;
  const running: Running = JSON.parse(stored);
  if (outcome?.ok) noteIfBypassed(running.ticket);
  voidTicket(running.ticket);
  return printed && adviceOn(running, printed.text, printed.hasFailed);
}

/** The dialog that came before this use. If another hook changed the input, that is the one for the changed input. */
async function dialogBefore(use: ToolUse, options: HookOptions) {
  const all = await dialogsOf(options, use.prefix);
  const own = all.filter(({ id }) => id !== undefined && id === use.id);
  await withdrawUnshown(
    all.filter((one) => !own.includes(one)),
    UNSHOWN_AFTER_MS,
    options,
  );
  const isForOtherInput = (one: Dialog) =>
    ["expected", "unshown"].includes(one.stage) && !isSameUse(one, use);
  const prompt = all.find((one) => one.id === undefined && isSameUse(one, use));
  const [first] = own;
  if (!first || !isForOtherInput(first)) return first ?? prompt;
  await withdrawDialog(first, options);
  return prompt;
}

/** A command in the background is reported before it starts, and must first claim its yes. False if it was refused. */
async function hasStarted(dialog: Dialog, { state }: HookOptions) {
  const deadline = Date.now() + UNSHOWN_AFTER_MS;
  while (!(await state.get(claimKey(dialog))) && Date.now() < deadline) {
    if (!(await state.get(dialog.key))) return false;
    await sleep(SECOND / 20);
  }
  return true;
}

/** Returns what the model should know, if an answer on the desk came first and differs. */
async function recordAnswers(
  { questions = [] }: Dialog,
  { answers }: OutcomeStep,
  { connection }: HookOptions,
) {
  const replaced: string[] = [];
  for (const [at, question] of questions.entries()) {
    const answer = answers?.[at];
    const earlier =
      answer && (await answerQuestion(connection, question, answer));
    if (earlier)
      replaced.push(
        `Decision Desk: question ${at + 1} was first answered on the desk (${earlier}). The answer from the terminal replaces that.`,
      );
    await withdrawQuestion(connection, question);
  }
  return replaced;
}

/** If a tool ran after a dialog, the person said yes in it, unless the desk did. Returns notes for the model. */
async function settle(
  dialog: Dialog,
  step: OutcomeStep,
  use: ToolUse,
  options: HookOptions,
) {
  const { hold, stage, ticket, note } = dialog;
  const mustClaim = ticket && step.isStillRunning && stage !== "released";
  if (
    step.mayBeRefusal ||
    (mustClaim && !(await hasStarted(dialog, options)))
  ) {
    await abandon(dialog, options);
    return [];
  }
  await options.state.take(dialog.key);
  const ranAsEdited = stage === "released" && !isSameUse(dialog, use);
  const outcome = step.outcome && { ok: step.outcome.ok };
  if (hold && !ranAsEdited)
    await sendOrKeep({ hold, step: "ran", outcome }, options);
  return [note, ...(await recordAnswers(dialog, step, options))];
}

export async function replyToOutcome(
  step: OutcomeStep,
  options: HookOptions,
): Promise<Reply | undefined> {
  const { connection, state } = options;
  const { key, use, outcome } = step;
  if (!key) return undefined;
  const dialog = use && (await dialogBefore(use, options));
  const notes = use && dialog ? await settle(dialog, step, use, options) : [];
  for (const hold of new Set([await state.take(key), dialog?.hold])) {
    if (!hold || !outcome) continue;
    await sendOutcome(connection, hold, outcome).catch((error) => {
      // A conflict means that an MCP proxy behind the hook reported it first.
      if (error.code !== "conflict") throw error;
    });
  }
  if (dialog?.ticket && !step.isStillRunning) voidTicket(dialog.ticket);
  const advice = await sandboxAdvice(step, key, options);
  const text = [...notes, advice].filter(Boolean).join("\n");
  return text ? { type: "context", text } : undefined;
}

/** No outcome will come for the tool uses whose keys begin with `prefix`. */
export async function forgetUses(prefix: string, options: HookOptions) {
  const { state } = options;
  for (const dialog of await dialogsOf(options, prefix))
    await abandon(dialog, options);
  for (const key of await state.keys()) {
    const value = key.startsWith(prefix) && (await state.take(key));
    if (value && key.endsWith(runningKey("")))
      voidTicket(JSON.parse(value).ticket);
  }
}
