// Remembers each call that an agent shows in its own dialog. The events before, during and after the
// dialog come to different processes, and not all of them name the tool use.
import { messageOf } from "../../../src/refusal.ts";
import { cancelHold, reportDialog } from "../client/holds.ts";
import {
  answerQuestion,
  type QuestionRef,
  withdrawQuestion,
} from "../client/question.ts";
import { voidTicket } from "../sandbox/ticket.ts";
import { randomId } from "../whole-file.ts";
import type { HookEvent, OutcomeStep, ToolUse } from "./coding-agent.ts";
import type { HookOptions } from "./options.ts";

const { isDeepStrictEqual } = process.getBuiltinModule("node:util");

const IS_DIALOG = /-dialog-\d+-\w+$/;

export interface Dialog extends Omit<ToolUse, "prefix"> {
  key: string;
  /**
   * `expected`: the agent was told to show it. `released` and `refused`: the desk answered it, but
   * the person may have been quicker. `waived`: a person has approved the call, so none is needed.
   */
  stage: "expected" | "shown" | "released" | "refused" | "waived";
  hold?: string;
  /** The event before the call, if the policy holds it. Without it, the dialog is the agent's own idea. */
  event?: HookEvent;
  ticket?: string;
  questions?: QuestionRef[];
  /** What the approver changed or wrote, for the model. */
  note?: string;
}

/** The dialogs whose keys begin with `prefix`, oldest first. */
export async function dialogsOf({ state }: HookOptions, prefix = "") {
  const keys = (await state.keys())
    .filter((key) => key.startsWith(prefix) && IS_DIALOG.test(key))
    .sort();
  const texts = await Promise.all(keys.map((key) => state.get(key)));
  return texts.flatMap((text): Dialog[] => (text ? [JSON.parse(text)] : []));
}

export function isSameUse(dialog: Dialog, { tool, input }: ToolUse): boolean {
  return dialog.tool === tool && isDeepStrictEqual(dialog.input, input);
}

export async function forget(dialog: Dialog, { state }: HookOptions) {
  await state.take(dialog.key);
  if (dialog.ticket) voidTicket(dialog.ticket);
}

/** Does nothing if the dialog has been settled meanwhile. */
export async function update(
  dialog: Dialog,
  fields: Partial<Dialog>,
  { state }: HookOptions,
): Promise<void> {
  Object.assign(dialog, fields);
  if (await state.get(dialog.key))
    await state.put(dialog.key, JSON.stringify(dialog));
}

export async function remember(
  use: ToolUse,
  fields: Omit<Dialog, "key" | "tool" | "input">,
  options: HookOptions,
): Promise<Dialog> {
  const { prefix, ...named } = use;
  // A refused call has no later event. If it is made again, its run must not be put down to the refusal.
  for (const old of await dialogsOf(options, prefix))
    if (old.stage === "refused" && isSameUse(old, use))
      await forget(old, options);
  const key = `${prefix}dialog-${Date.now()}-${randomId()}`;
  const dialog = { key, ...named, ...fields };
  await options.state.put(key, JSON.stringify(dialog));
  return dialog;
}

/** Takes a dialog that has gone with no answer off the desk, and forgets it. */
export async function abandon(dialog: Dialog, options: HookOptions) {
  await forget(dialog, options);
  await withdrawDialog(dialog, options);
}

/** The dialog may still be shown. A yes in it then finds its hold cancelled, or is recorded as having overtaken that. */
export async function withdrawDialog(dialog: Dialog, options: HookOptions) {
  const { connection } = options;
  const { stage, hold, questions = [] } = dialog;
  if (stage !== "expected" && stage !== "shown") return;
  await update(dialog, { stage: "refused" }, options);
  await Promise.all([
    hold && cancelHold(connection, hold),
    ...questions.map((one) => withdrawQuestion(connection, one)),
  ]).catch((error) => {
    if (error.code !== "conflict") console.error(messageOf(error));
  });
}

/** Call this after a tool has run. If a dialog came before, the person said yes in it, unless the desk did. */
export async function settleDialog(
  { use, answers, mayBeRefusal }: OutcomeStep,
  options: HookOptions,
): Promise<Dialog | undefined> {
  if (!use) return undefined;
  const all = await dialogsOf(options, use.prefix);
  const dialog =
    all.find(({ id }) => id !== undefined && id === use.id) ??
    all.find((one) => one.id === undefined && isSameUse(one, use));
  if (!dialog) return undefined;
  if (mayBeRefusal) {
    await abandon(dialog, options);
    return dialog;
  }

  const { connection, state } = options;
  const { hold, stage, questions = [] } = dialog;
  await state.take(dialog.key);
  for (const [at, question] of questions.entries()) {
    const answer = answers?.[at];
    if (answer) await answerQuestion(connection, question, answer);
    await withdrawQuestion(connection, question);
  }
  const ranAsEdited = stage === "released" && !isSameUse(dialog, use);
  if (hold && !ranAsEdited) {
    // Where there was no dialog to race, the desk has released the call itself.
    await reportDialog(connection, hold, "ran").catch((error) => {
      if (stage !== "released") throw error;
    });
  }
  return dialog;
}
