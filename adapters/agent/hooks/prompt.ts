// Answers the event in which an agent is about to show a permission prompt or a question. One that is
// the agent's own idea goes to the desk too, and stays at the terminal whatever goes wrong there.
import { messageOf } from "../../../src/refusal.ts";
import { SECOND } from "../../../src/time/duration.ts";
import { advise, explain } from "../client/answer.ts";
import { reportDialog } from "../client/holds.ts";
import { approverNote } from "../client/note.ts";
import { sleep } from "../client/wait.ts";
import { askAbout, prepare } from "./call.ts";
import type { CallStep, HookEvent, PromptStep, Reply } from "./coding-agent.ts";
import {
  abandon,
  dialogsOf,
  forget,
  isSameUse,
  remember,
  update,
  withdrawUnshown,
} from "./dialogs.ts";
import { type HookOptions, reply } from "./options.ts";
import { replyToQuestions } from "./questions.ts";
import { raceDialog, whileShown } from "./terminal.ts";
import { isPersonAway, stopWaitingFor } from "./turns.ts";

/** By then the hook of a dialog that is shown beside this one has started. */
const PARALLEL_HOOK_MS = 2 * SECOND;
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

  return whileShown(dialog, terminal, options, async (look) => {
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
    // Another session has made the same call, and that ended the hold. This prompt still waits.
    const latest = await options.state.get(dialog.key);
    const isUnanswered =
      latest && JSON.parse(latest).stage === "shown" && !look();
    if (status === "already_used" && isUnanswered && isShown) {
      await forget(dialog, options);
      return askOnDesk(call, { type: "prompt", use, terminal }, event, options);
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
  const dialog = expected.find((one) => isSameUse(one, use));
  if (dialog) return raceDialog(dialog, terminal, options);
  const isWaived = all.some(
    (one) =>
      one.stage === "waived" &&
      (use.id ? one.id === use.id : isSameUse(one, use)),
  );
  if (isWaived) return RELEASED;
  if (!call) return undefined;
  // If another hook has changed a held call, the changed call takes its place on the desk.
  if (expected.some(({ tool }) => tool === use.tool)) {
    await sleep(PARALLEL_HOOK_MS);
    await withdrawUnshown(
      await dialogsOf(options, use.prefix),
      PARALLEL_HOOK_MS,
      options,
    );
  }
  return askOnDesk(call, step, event, options).catch(
    (error) => void console.error(messageOf(error)),
  );
}
