// Judges what a hook reports of its agent's own dialog, and notes it in the model. Whoever has the
// agent's token can send any of it, so it may record a run, but never give a yes or clear a no on a card.
import { useApproval } from "./answers.ts";
import { AT_TERMINAL, HAS_RUN, refusalOnCard } from "./grounds.ts";
import { type Hold, isOpen, type Model } from "./model.ts";
import {
  barToApprove,
  counts,
  judgeApproval,
  judgeDenial,
  type Pressed,
} from "./presses.ts";
import type { DialogStep } from "./steps.ts";
import { CALLERS, hasSameSubject, isSameCall, proxyOf } from "./world.ts";

export interface DialogReply {
  refusal?: string;
  /** The hook is to show the dialog. */
  isShown?: boolean;
  /** The hold's, afterwards. */
  status?: string;
  /** The call is on record as having run although a yes could not be accepted. */
  isLate?: boolean;
}

const NO_DIALOG = "it had no dialog";

const pressOf = (hold: Hold, { refusal }: DialogReply): Pressed => ({
  hold,
  person: CALLERS[hold.call.caller].requester ?? "someone",
  isStale: false,
  isAtTerminal: true,
  refusal,
});

function barToApproveAlone(model: Model, { call, rule }: Hold) {
  const { requester } = CALLERS[call.caller];
  if (!requester) return "the token is for nobody";
  if (rule?.needsTwo) return "it needs two people";
  if (rule && !model.mayApprove(requester, rule, call))
    return "its person may not approve";
  return undefined;
}

/** Only the agent's own rules ask, so the call needs no approver. */
const isLeftToAgent = (model: Model, { prompt, call }: Hold) =>
  prompt && ["allow", "limit"].includes(model.ruleFor(call).verdict);

/** Why the terminal may not answer for this call. */
function barToAnswer(model: Model, hold: Hold): string | undefined {
  if (hold.status !== "pending") return "the call does not wait";
  if (hold.job) return "it is a job";
  const bar = isLeftToAgent(model, hold)
    ? undefined
    : barToApproveAlone(model, hold);
  return bar ?? refusalOnCard(model, hold);
}

/** A no that is over, or was for a like call, may still keep the call on its card. */
const mustBeAnswerable = (model: Model, { call, isUnsure, prompt }: Hold) =>
  !isUnsure &&
  (prompt !== "perhaps" || model.ruleFor(call).verdict === "ask") &&
  !model.proxies.has(proxyOf(call)) &&
  !model.overruled.some((one) => isSameCall(one, call)) &&
  !model.refusals.some(
    (one) => !one.isAtTerminal && hasSameSubject(one.hold.call, call),
  );

function judgeOpening(model: Model, hold: Hold, reply: DialogReply): void {
  const isProxied = model.proxies.has(proxyOf(hold.call));
  const bar =
    barToAnswer(model, hold) ?? (isProxied ? "a proxy runs it" : undefined);
  const refusal = reply.isShown ? undefined : "no dialog is shown";
  const isSure = mustBeAnswerable(model, hold);
  if (counts(model, "A dialog", pressOf(hold, { refusal }), bar, isSure))
    hold.dialog = "open";
  else closeDialog(hold);
}

export function closeDialog(hold: Hold): void {
  hold.dialog &&= "closed";
}

/** The agent runs the call itself, so there is no 200 to repeat or to hand over. */
function noteRun(model: Model, hold: Hold): void {
  const { id, call } = hold;
  const earlier = model.yeses.findIndex((yes) => yes.id === id);
  if (earlier >= 0) model.yeses.splice(earlier, 1);
  const approved = hold.status === "allowed" ? undefined : hold;
  const yes = { id, sent: call, ran: call, at: model.now, hold: approved };
  model.yeses.push(yes);
  model.forbidRepeats([yes], AT_TERMINAL);
  // The promises leave open whether an earlier yes is still on offer.
  for (const other of model.yesesOf(call)) other.isUnsure = true;
}

const hasRunAsSent = ({ status, edited }: Hold) =>
  [...HAS_RUN, "allowed"].includes(status) && !edited;

function barToYes(model: Model, hold: Hold): string | undefined {
  if (!hold.dialog) return NO_DIALOG;
  if (hold.edited) return "only an edit of it was approved";
  // The card's yes came first, and the hook has collected it.
  if (hold.status === "used") return undefined;
  if (model.isBlocked(hold.call)) return "it is blocked";
  if (hold.status === "approved") return undefined;
  return (
    barToAnswer(model, hold) ??
    (hold.dialog === "open" ? undefined : "its dialog has gone") ??
    (isLeftToAgent(model, hold)
      ? undefined
      : barToApprove(model, pressOf(hold, {})))
  );
}

/** The promises leave open whether a run that nobody approved overrules an earlier no at the terminal. */
function doubtOwnRefusals(model: Model, hold: Hold): void {
  for (const refusal of model.refusals) {
    const isOwn =
      refusal.isAtTerminal && isSameCall(refusal.hold.call, hold.call);
    if (isOwn && refusal.hold !== hold) refusal.isLifted = true;
  }
}

function releaseWithoutVote(model: Model, hold: Hold): void {
  if (!isLeftToAgent(model, hold))
    model.fail("A call that the policy asks about is on record as allowed");
  model.reached.push("yes to a prompt, with no approver");
  hold.status = "allowed";
  doubtOwnRefusals(model, hold);
  noteRun(model, hold);
}

function release(model: Model, hold: Hold): void {
  if (hold.status === "used") return;
  if (hold.status === "pending") {
    model.reached.push("yes at the terminal");
    judgeApproval(model, pressOf(hold, {}), "used");
  } else {
    model.reached.push("approval on a card, used at the terminal");
  }
  useApproval(model, hold);
  noteRun(model, hold);
}

function judgeYes(model: Model, hold: Hold, reply: DialogReply): void {
  const bar = barToYes(model, hold);
  const isSure = hold.status !== "used" && mustBeAnswerable(model, hold);
  if (!counts(model, "A terminal's yes", pressOf(hold, reply), bar, isSure))
    return;
  if (reply.status === "allowed") releaseWithoutVote(model, hold);
  else release(model, hold);
}

/** The record must say that the call ran. Nobody has approved it, so a no on a card stands. */
function noteLateRun(model: Model, hold: Hold, person: string): void {
  model.reached.push(`run of a call that was ${hold.status}`);
  hold.hasLateDenial = hold.status === "denied";
  hold.status = "used";
  hold.people = [person];
  hold.decidedAt = model.now;
  hold.isAtTerminal = true;
  hold.edited = undefined;
  hold.releasedBy = undefined;
  hold.unheardBy = undefined;
  const { call } = hold;
  hold.deeds.push({ event: "approved", person, call, isAtTerminal: true });
  doubtOwnRefusals(model, hold);
  noteRun(model, hold);
}

function judgeRun(model: Model, hold: Hold, reply: DialogReply): void {
  const pressed = pressOf(hold, reply);
  const bar = hold.dialog ? undefined : NO_DIALOG;
  if (!counts(model, "A run", pressed, bar, true) || hasRunAsSent(hold)) return;
  const asYes = reply.isLate ? { refusal: "it is on record as late" } : reply;
  judgeYes(model, hold, asYes);
  if (reply.isLate) noteLateRun(model, hold, pressed.person);
}

function judgeNo(model: Model, hold: Hold, reply: DialogReply): void {
  const pressed = pressOf(hold, reply);
  if (!hold.dialog) {
    counts(model, "A terminal's no", pressed, NO_DIALOG, true);
    return;
  }
  if (!isOpen(hold)) return;
  const isCancelled =
    hold.status === "approved" ||
    hold.prompt === "surely" ||
    (hold.prompt === "perhaps" && reply.status === "cancelled");
  if (!isCancelled) {
    judgeDenial(model, pressed);
    if (hold.status === "denied") model.reached.push("no at the terminal");
    return;
  }
  if (hold.prompt) model.reached.push("no that only cancels a prompt");
  hold.status = "cancelled";
  hold.deeds.push({ event: "cancelled" });
}

const JUDGES = {
  open: judgeOpening,
  skip: (_model: Model, hold: Hold) => closeDialog(hold),
  yes: judgeYes,
  ran: judgeRun,
  no: judgeNo,
};

export function judgeDialog(
  model: Model,
  hold: Hold,
  step: DialogStep,
  reply: DialogReply,
): void {
  JUDGES[step](model, hold, reply);
}
