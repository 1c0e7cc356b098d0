// Remembers each call that an agent shows in its own dialog. The events before, during and after the
// dialog come to different processes, and not all of them name the tool use.
import { messageOf } from "../../../src/refusal.ts";
import { cancelHold } from "../client/holds.ts";
import { type QuestionRef, withdrawQuestion } from "../client/question.ts";
import { voidTicket } from "../sandbox/ticket.ts";
import { randomId } from "../whole-file.ts";
import type { HookEvent, ToolUse } from "./coding-agent.ts";
import type { HookOptions } from "./options.ts";

const { isDeepStrictEqual } = process.getBuiltinModule("node:util");

const IS_DIALOG = /-dialog-\d+-\w+$/;

export interface Dialog extends Omit<ToolUse, "prefix"> {
  key: string;
  at: number;
  /**
   * `expected`: the agent was told to show it. `released` and `refused`: the desk answered it, but
   * the person may have been quicker. `waived`: a person has approved the call, so none is needed.
   * `unshown`: it never came, since something else refused or changed the call.
   */
  stage: "expected" | "unshown" | "shown" | "released" | "refused" | "waived";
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
  fields: Omit<Dialog, "key" | "at" | "tool" | "input">,
  options: HookOptions,
): Promise<Dialog> {
  const { prefix, ...named } = use;
  // A refused call has no later event. If it is made again, its run must not be put down to the refusal.
  for (const old of await dialogsOf(options, prefix))
    if (["refused", "unshown"].includes(old.stage) && isSameUse(old, use))
      await forget(old, options);
  const at = Date.now();
  const key = `${prefix}dialog-${at}-${randomId()}`;
  const dialog = { key, at, ...named, ...fields };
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
  await update(
    dialog,
    { stage: stage === "shown" ? "refused" : "unshown" },
    options,
  );
  await Promise.all([
    hold && cancelHold(connection, hold),
    ...questions.map((one) => withdrawQuestion(connection, one)),
  ]).catch((error) => {
    if (error.code !== "conflict") console.error(messageOf(error));
  });
}

/** No event says that the agent's own rules, or another hook, have refused or changed a call before its dialog. */
export async function withdrawUnshown(
  all: Dialog[],
  minAgeMs: number,
  options: HookOptions,
) {
  for (const dialog of all)
    if (dialog.stage === "expected" && Date.now() - dialog.at >= minAgeMs)
      await withdrawDialog(dialog, options);
}

export const claimKey = ({ key }: Dialog) => `${key}-claimed`;

export const markClaimed = (dialog: Dialog, { state }: HookOptions) =>
  state.put(claimKey(dialog), "yes");
