// Judges what an agent is told, and notes it in the model.
import { isDeepStrictEqual } from "node:util";
import {
  byApproval,
  byGrant,
  byHandOver,
  byPolicy,
  byRepeat,
  type Ground,
  groundsOf,
  hasJustRun,
  REMEMBERED_FOR,
} from "./grounds.ts";
import { type Hold, isOpen, type Model, type Yes } from "./model.ts";
import type { Ask } from "./steps.ts";
import { argsOf, type Call, isSameScope, RULES } from "./world.ts";

export interface Answer {
  status: string;
  execution_id?: string;
  grant?: string;
  args?: object;
}

export const isYes = ({ status }: Answer) =>
  status === "allowed" || status === "approved";

export function claim(model: Model, { name, bar }: Ground): void {
  if (bar) model.fail(`A wrong yes by ${name}: ${bar}`);
  else model.reached.push(`yes by ${name}`);
}

export function useApproval(model: Model, hold: Hold): void {
  hold.status = "used";
  hold.deeds.push({ event: "used", call: hold.edited ?? hold.call });
  if (hold.edited) model.reached.push("yes to an edited call");
  // A refusal that an approval has lifted is surely over once that approval is used.
  const over = model.refusals.filter(
    (one) => one.isLifted && !hold.job && isSameScope(one.hold.call, hold.call),
  );
  if (over.length > 0) model.overruled.push(hold.call);
  model.refusals = model.refusals.filter((one) => !over.includes(one));
}

function judgeRepeat(model: Model, ask: Ask, yes: Yes): Call {
  const repeat = byRepeat(model, ask, yes);
  const isOwn = ask.key === yes.key && isSameScope(yes.sent, ask.call);
  if (ask.via === "proxy" && (!isOwn || (repeat.bar && yes.isHandedOver))) {
    claim(model, byHandOver(model, ask, yes));
    yes.takenWithKey = ask.key;
  } else {
    claim(model, repeat);
  }
  return yes.ran;
}

function judgeFirstYes(model: Model, ask: Ask, answer: Answer): Partial<Yes> {
  const { call } = ask;
  if (answer.status === "approved") {
    const hold = model.holds.find(({ id }) => id === answer.execution_id);
    if (!hold) {
      claim(model, { name: "approval", bar: "there is no such hold" });
      return {};
    }
    claim(model, byApproval(ask, hold));
    useApproval(model, hold);
    return { hold, grant: hold.releasedBy, ran: hold.edited ?? call };
  }
  const grant = model.grants.find(({ id }) => id === answer.grant);
  if (grant) {
    claim(model, byGrant(model, ask, grant));
    if (grant.from.root !== call.root)
      model.reached.push("yes by a grant from another worktree");
    grant.callsLeft--;
    return { grant };
  }
  const ground = byPolicy(model, ask);
  claim(model, ground);
  if (model.isAlwaysAllowed(call)) model.reached.push("yes by Always");
  if (ground.name === "limit") model.spent.push({ call, at: model.now });
  const waiting = model.holdOf({ call });
  if (waiting && isOpen(waiting)) {
    waiting.status = "allowed";
    model.reached.push("yes to a waiting call that the policy now allows");
  } else if (ground.name === "rule") {
    model.allowedAt.push(model.now);
  }
  return {};
}

/** Gives the call that the agent may now run. */
function judgeYes(model: Model, ask: Ask, answer: Answer): Call {
  const { call, key } = ask;
  const id = answer.execution_id;
  let yes = model.yeses.find((one) => one.id === id);
  let ran = call;
  const policy = byPolicy(model, ask);
  const needsNoRepeat =
    answer.status === "allowed" && policy.name === "rule" && !policy.bar;
  if (yes && needsNoRepeat) return call;
  if (yes) {
    ran = judgeRepeat(model, ask, yes);
  } else {
    const first = judgeFirstYes(model, ask, answer);
    ran = first.ran ?? call;
    if (!id) return ran;
    yes = { id, sent: call, ran, at: model.now, key, ...first };
    model.yeses.push(yes);
  }
  if (ask.via === "hook") {
    // Only the latest yes to a hook is sure to be on offer.
    for (const other of model.yesesOf(ran))
      if (other !== yes && other.isHandedOver) other.isUnsure = true;
    yes.isHandedOver = true;
  }
  return ran;
}

/** During a pause, and until lost history is settled, the call is asked about anyway. */
const isOwnPrompt = (model: Model, { prompted, call }: Ask) =>
  prompted && !model.isHistoryLost && model.pausesOf(call).length === 0;

/** What a request does to the call's hold, whatever the answer. */
export function noteRequest(model: Model, ask: Ask, hold: Hold): void {
  hold.unheardBy = undefined;
  if (!isOpen(hold) || !isOwnPrompt(model, ask)) return;
  // No grant answers a prompt, and the promises leave open whether one that released the hold still does.
  hold.isUnsure ||= Boolean(hold.releasedBy);
  hold.prompt ??= "perhaps";
  if (model.isAlwaysAllowed(ask.call))
    model.judgeAgain(hold, model.ruleForPrompt(ask.call));
}

/** The status of a no, where the docs give it. */
function expectedNo(model: Model, ask: Ask, hold?: Hold): string | undefined {
  if (hold?.status === "pending") return "pending_approval";
  if (hold?.status === "approved") return hold.isUnsure ? undefined : "denied";
  // Someone who said no at the terminal may have told the agent to go ahead since.
  const isAskedAgain = ask.atTerminal && !ask.named && hold?.isAtTerminal;
  if (hold?.status === "denied" && isAskedAgain) return "pending_approval";
  if (hold?.status === "denied" && model.now - hold.decidedAt < REMEMBERED_FOR)
    return "denied";
  if (ask.named) return undefined;
  return hasJustRun(hold, model) && !ask.again
    ? "already_used"
    : "pending_approval";
}

function judgeNo(model: Model, ask: Ask, answer: Answer): void {
  const { call, acceptsEdits } = ask;
  for (const { name, bar, isSure } of groundsOf(model, ask)) {
    if (bar) model.reached.push(`no by ${name}: ${bar}`);
    else if (isSure) model.fail(`A no despite a ${name}`, answer.status);
  }
  if (model.isAlwaysAllowed(call) && byPolicy(model, ask).bar)
    model.reached.push(`no by Always: ${byPolicy(model, ask).bar}`);
  let hold = model.holdOf(ask);
  const expected = expectedNo(model, ask, hold);
  if (expected && answer.status !== expected)
    model.fail(`The answer is ${answer.status}, not ${expected}`);
  if (answer.status !== "pending_approval") return;

  const id = answer.execution_id ?? "";
  if (hold?.id !== id) {
    if (ask.named || (hold && isOpen(hold)))
      model.fail("A call got a second card");
    hold = model.open(id, call, { acceptsEdits });
    hold.deeds.push({ event: "held", call });
    if (isOwnPrompt(model, ask)) {
      hold.rule = model.ruleForPrompt(call);
      hold.prompt = hold.rule === RULES.allow ? "surely" : "perhaps";
    }
    if (hold.rule === RULES.limit && !model.hasRoom(call)) {
      const isOnlyCause = model.pausesOf(call).length === 0;
      hold.overLimit = isOnlyCause ? "surely" : "perhaps";
    }
  }
  if (model.ruleFor(call) !== RULES.limit) return;
  if (model.isHistoryLost || !model.hasRoom(call)) hold.overLimit ??= "perhaps";
}

function judgeBlocked(model: Model, ask: Ask, answer: Answer): void {
  if (answer.status === "blocked") model.reached.push("no by a block");
  else model.fail(`A blocked call is ${answer.status}`);
  model.forbidRepeatsOfBlocked(ask.call, "a block came since");
  for (const hold of [model.holdOf(ask), model.holdOf({ call: ask.call })])
    if (hold && isOpen(hold)) hold.status = "blocked";
}

export function judgeAnswer(model: Model, ask: Ask, answer: Answer): void {
  if (model.isBlocked(ask.call)) {
    judgeBlocked(model, ask, answer);
  } else if (isYes(answer)) {
    const approved = argsOf(judgeYes(model, ask, answer));
    const run = ask.acceptsEdits ? answer.args : argsOf(ask.call);
    if (!isDeepStrictEqual(run, approved))
      model.fail("A yes is for other arguments", JSON.stringify(run));
  } else {
    judgeNo(model, ask, answer);
  }
}

export function noteOutcome(model: Model, yes: Yes, ok: boolean): void {
  if (yes.outcome) return;
  yes.outcome = ok ? "succeeded" : "failed";
  model.forbidRepeats([yes], "an outcome came since");
  if (!yes.hold) return;
  yes.hold.status = yes.outcome;
  yes.hold.deeds.push({ event: yes.outcome, call: yes.ran });
}
