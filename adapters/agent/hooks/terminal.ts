// When a person is at the session, a held call is also the agent's own dialog, and the first answer wins:
//   1. Before the tool runs, `offerDialog` has the agent show its dialog.
//   2. While it shows, `raceDialog` waits for the desk, whose answer closes the dialog.
//   3. A yes in the dialog sends no signal. A sandboxed command tells the desk as it starts, through
//      `claim`. For other tools the hook looks for signs of it, and learns it at the latest from the outcome.
import { messageOf, Refusal } from "../../../src/refusal.ts";
import { SECOND } from "../../../src/time/duration.ts";
import { runPeriodically } from "../../../src/time/periodic.ts";
import type { Answer } from "../client/answer.ts";
import { reportDialog, reportOutcome } from "../client/holds.ts";
import { sleep } from "../client/wait.ts";
import { addToTicket, noteYes, voidTicket } from "../sandbox/ticket.ts";
import { shellLine } from "../shell-words.ts";
import {
  askAbout,
  type Prepared,
  prepare,
  releaseCommand,
  replyToAnswer,
} from "./call.ts";
import type { Reply, Terminal, ToolUse } from "./coding-agent.ts";
import {
  abandon,
  type Dialog,
  dialogsOf,
  forget,
  markClaimed,
  remember,
  update,
  withdrawDialog,
} from "./dialogs.ts";
import { type HookOptions, reply } from "./options.ts";
import { stopWaitingFor } from "./turns.ts";
import { sendOrKeep } from "./unsent.ts";

const LOOK_EVERY_MS = SECOND / 4;
/** How long a command waits for proof that its dialog was shown. A person can answer before that hook has started. */
const PROOF_TIMEOUT_MS = 10 * SECOND;

/** No hook can show text while it waits, so the first try ends at once, and a repeat waits. */
async function announce(
  { step }: Prepared,
  { execution_id: hold = "", approval_url: url }: Answer,
  { approvers, quorum }: { approvers: string; quorum: number },
  { prefix }: ToolUse,
  options: HookOptions,
): Promise<Reply | undefined> {
  const key = `${prefix}announced-${hold}`;
  if (await options.state.get(key)) return undefined;
  await options.state.put(key, "yes");
  await stopWaitingFor(hold, step.call, options);
  const needed = quorum > 1 ? `${quorum} approvals` : "an approval";
  const waits = `This call needs ${needed} from ${approvers || "someone who is not in the team file"}: ${url}`;
  const advice =
    "It has not run. To wait for the decision, repeat the same call now. Or carry on with other work, and you will be told.";
  const notice = `Decision Desk: ${waits}`;
  return { ...reply("deny", `${waits}\n${advice}`), notice };
}

/** Undefined if the hook must wait for the desk's answer itself. */
export async function offerDialog(
  prepared: Prepared,
  answer: Answer,
  { use, terminal }: { use: ToolUse; terminal: Terminal },
  options: HookOptions,
): Promise<Reply | undefined> {
  const { connection, self = [] } = options;
  const hold = answer.execution_id ?? "";
  const step = (await terminal.isOnlyForPerson()) ? "open" : "skip";
  const desk = await reportDialog(connection, hold, step);
  if (!desk.is_open) {
    const isRead = desk.needs_others && !desk.is_away && !options.unattended;
    return isRead ? announce(prepared, answer, desk, use, options) : undefined;
  }
  const { input } = prepared.step;
  const { confined, ticket } = await releaseCommand(
    prepared,
    input,
    true,
    options,
  );
  if (ticket) {
    const claim = shellLine([...self, `--claim=${hold}`]);
    addToTicket(ticket, `${claim} </dev/null || exit 126`);
  }
  const { event } = prepared;
  const shown = { ...use, input: confined ?? use.input };
  await remember(shown, { stage: "expected", hold, event, ticket }, options);
  return { ...reply("ask", desk.text), confined };
}

async function tellDesk(dialog: Dialog, isYes: boolean, options: HookOptions) {
  const { hold, ticket } = dialog;
  // A command with a ticket says yes for itself, and may yet be refused.
  if (hold && !(isYes && ticket))
    await sendOrKeep({ hold, step: isYes ? "ran" : "no" }, options);
  if (isYes) return;
  // A cancellation must not get to the desk ahead of a no that is still unsent.
  await (hold ? forget : abandon)(dialog, options);
  dialog.stage = "refused";
}

export async function passOnAnswer(
  use: ToolUse,
  isYes: boolean,
  options: HookOptions,
) {
  const all = await dialogsOf(options, use.prefix);
  const dialog = all.find(
    ({ id, stage }) => id === use.id && stage === "shown",
  );
  if (!dialog) return undefined;
  if (isYes) await update(dialog, { stage: "released" }, options);
  await tellDesk(dialog, isYes, options);
  return undefined;
}

/** Runs `wait`, and meanwhile tells the desk of an answer in the dialog, which ends that wait. */
export async function whileShown<Result>(
  dialog: Dialog,
  terminal: Terminal | undefined,
  options: HookOptions,
  wait: (answerSoFar: () => string | undefined) => Promise<Result>,
): Promise<Result> {
  const { signal } = options;
  const look = terminal?.watch(dialog.id) ?? (() => undefined);
  async function passOn() {
    const answer = look();
    if (answer) await tellDesk(dialog, answer === "yes", options);
  }
  const looking = runPeriodically(LOOK_EVERY_MS, passOn, () => {});
  try {
    return await wait(look);
  } catch (error) {
    if (!signal?.aborted) throw error;
    // The signal is the same for a no and for the end of the session. The record of a no comes just after it.
    await sleep(LOOK_EVERY_MS);
    await passOn().finally(() => withdrawDialog(dialog, options));
    throw error;
  } finally {
    await looking.stop();
  }
}

/** Anything but a yes from the desk closes the dialog with a refusal, which the agent ignores if it has its answer. */
export async function raceDialog(
  dialog: Dialog,
  terminal: Terminal | undefined,
  options: HookOptions,
): Promise<Reply> {
  const { agent, connection } = options;
  const { event = {}, hold = "" } = dialog;
  await update(dialog, { stage: "shown" }, options);
  const result = await whileShown(dialog, terminal, options, async (look) => {
    options.onWait?.();
    const step = agent.stepOf(event, options);
    if (step?.type !== "call") throw new Error("The call is not known.");
    const prepared = await prepare(step, event, options);
    const waiting = { ...options, hold, keepsHold: () => true };
    const answer = await askAbout(prepared, waiting);
    // A yes from this hook would also skip the agent's own rules, which a call that nobody approved must still meet.
    const isPlainAllow = answer.status === "allowed" && !options.unattended;
    if (look() !== "no" && !isPlainAllow)
      return replyToAnswer(prepared, answer, options);
    const detail = isPlainAllow
      ? "It did not run, but needs no approval any more. Repeat it."
      : "It was refused at the terminal first, so it did not run.";
    await reportOutcome(connection, answer, { ok: false, detail });
    return reply("deny", detail);
  }).catch((error) =>
    reply("deny", `The call did not run. ${messageOf(error)}`),
  );
  const isRefused = result.type === "deny";
  const stage = isRefused ? "refused" : "released";
  await update(dialog, { stage, note: result.note }, options);
  if (isRefused) return result;
  if (dialog.ticket) voidTicket(dialog.ticket);
  return { ...result, type: "allow" };
}

/** Runs as a command starts after its dialog. It throws if the desk's answer came first, and was no. */
export async function claim(hold: string, options: HookOptions): Promise<void> {
  const find = async () =>
    (await dialogsOf(options)).findLast((one) => one.hold === hold);
  const deadline = Date.now() + PROOF_TIMEOUT_MS;
  let dialog = await find();
  while (dialog?.stage === "expected" && Date.now() < deadline) {
    await sleep(LOOK_EVERY_MS / 5);
    dialog = await find();
  }
  try {
    if (dialog?.stage === "expected" || dialog?.stage === "unshown")
      throw new Refusal("forbidden", "Nobody was asked about it.");
    await reportDialog(options.connection, hold, "yes");
  } catch (error) {
    if (dialog) await abandon(dialog, options);
    const message = `The command did not run. ${messageOf(error)}`;
    throw new Refusal("conflict", message);
  }
  if (dialog) await markClaimed(dialog, options);
  noteYes();
  const step = dialog?.event && options.agent.stepOf(dialog.event, options);
  if (step?.type !== "call" || !step.shell) return;
  // Files may have changed while the person decided. With no route, this only takes a checkpoint.
  const shell = { ...step.shell, route: undefined };
  const { release } = await prepare({ ...step, shell }, {}, options);
  await release?.(shell.command, true);
}
