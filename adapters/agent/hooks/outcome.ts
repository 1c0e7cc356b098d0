// What the hook does after a tool has run, and after a turn or a session has ended.
import { sendOutcome } from "../client/holds.ts";
import { adviceOn, type Running } from "../sandbox/advice.ts";
import { voidTicket } from "../sandbox/ticket.ts";
import { runningKey } from "./call.ts";
import type { OutcomeStep, Reply } from "./coding-agent.ts";
import { abandon, dialogsOf, settleDialog } from "./dialogs.ts";
import type { HookOptions } from "./options.ts";
import { noteIfBypassed } from "./routes.ts";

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

export async function replyToOutcome(
  step: OutcomeStep,
  options: HookOptions,
): Promise<Reply | undefined> {
  const { connection, state } = options;
  const { key, outcome } = step;
  if (!key) return undefined;
  const dialog = await settleDialog(step, options);
  const hold = (await state.take(key)) ?? dialog?.hold;
  if (hold && outcome) {
    await sendOutcome(connection, hold, outcome).catch((error) => {
      // A conflict means that an MCP proxy behind the hook reported it first.
      if (error.code !== "conflict") throw error;
    });
  }
  if (dialog?.ticket && !step.isStillRunning) voidTicket(dialog.ticket);
  const advice = await sandboxAdvice(step, key, options);
  const text = [dialog?.note, advice].filter(Boolean).join("\n");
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
