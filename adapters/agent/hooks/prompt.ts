// Answers the event in which an agent is about to show a permission prompt or a question. One that is
// the agent's own idea goes to the desk too, and stays at the terminal whatever goes wrong there.
import { messageOf } from "../../../src/refusal.ts";
import { advise, explain } from "../client/answer.ts";
import { reportDialog } from "../client/holds.ts";
import { approverNote } from "../client/note.ts";
import { askAbout, prepare } from "./call.ts";
import type { CallStep, HookEvent, PromptStep, Reply } from "./coding-agent.ts";
import { abandon, dialogsOf, isSameUse, remember, update } from "./dialogs.ts";
import { type HookOptions, reply } from "./options.ts";
import { replyToQuestions } from "./questions.ts";
import { raceDialog, whileShown } from "./terminal.ts";
import { isPersonAway, stopWaitingFor } from "./turns.ts";

const RELEASED = reply("allow", "The desk has already released this call.");

async function askOnDesk(
  call: CallStep,
  { use, terminal }: PromptStep,
  event: HookEvent,
  options: HookOptions,
): Promise<Reply | undefined> {
  const { connection } = options;
  // A prompt that waits unseen behind this hook would keep someone at the keyboard from answering.
  const isShown = await terminal?.isShown();
  if (!isShown && !(await isPersonAway(options))) return undefined;
  const waitMs = isShown && !options.unattended ? Infinity : options.waitMs;
  const waiting = { ...options, waitMs, keepsHold: () => true };
  const dialog = await remember(use, { stage: "shown" }, options);
  const { questions } = call;

  return whileShown(dialog, terminal, options, async () => {
    options.onWait?.();
    if (questions && !questions.approvedInput) {
      const posted = dialog.questions ?? [];
      const result = await replyToQuestions(
        call,
        questions,
        waiting,
        (one, at) => {
          posted[at] = one;
          void update(dialog, { questions: posted }, options);
        },
      );
      const stage = result.type === "deny" ? "refused" : "released";
      await update(dialog, { stage }, options);
      return result;
    }

    const prepared = await prepare(call, event, options);
    const flags = {
      prompted: true,
      at_terminal: isShown,
      accepts_edits: false,
    };
    const atOnce = { ...options, waitMs: 0, onWait: undefined };
    let answer = await askAbout(prepared, atOnce, flags);
    const hold = answer.execution_id;
    if (hold && answer.status === "pending_approval") {
      await update(dialog, { hold }, options);
      // Whoever is at the terminal can answer this prompt, even if the desk would want others.
      if (isShown && !(await reportDialog(connection, hold, "open")).is_open)
        return void (await abandon(dialog, options));
      answer = await askAbout(prepared, { ...waiting, hold }, flags);
    }
    const { status } = answer;
    if (status === "approved") {
      const note = approverNote(answer);
      await update(dialog, { stage: "released", hold, note }, options);
      return reply("allow", explain(answer), questions?.approvedInput);
    }
    if (status !== "denied" && status !== "pending_approval") return undefined;
    await update(dialog, { stage: "refused" }, options);
    if (hold && status !== "denied")
      await stopWaitingFor(hold, call.call, options);
    return reply("deny", advise(answer));
  });
}

export async function replyToPrompt(
  step: PromptStep,
  event: HookEvent,
  options: HookOptions,
): Promise<Reply | undefined> {
  const { key, use, terminal, call } = step;
  if (key && (await options.state.take(key))) return RELEASED;
  const all = await dialogsOf(options, use.prefix);
  const expected = all.filter(({ stage }) => stage === "expected");
  // If another hook has changed the input, only the tool's name is left to go by.
  const dialog =
    expected.find((one) => isSameUse(one, use)) ??
    expected.find(({ tool }) => tool === use.tool);
  if (dialog) return raceDialog(dialog, terminal, options);
  const isWaived = all.some(
    (one) =>
      one.stage === "waived" &&
      (use.id ? one.id === use.id : isSameUse(one, use)),
  );
  if (isWaived) return RELEASED;
  if (!call) return undefined;
  return askOnDesk(call, step, event, options).catch(
    (error) => void console.error(messageOf(error)),
  );
}
