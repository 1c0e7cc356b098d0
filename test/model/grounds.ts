// The promises about a yes: the grounds that it can have, and what makes each of them fall.
import {
  type Grant,
  type Hold,
  isOpen,
  type Model,
  OPEN_WHEN_LOST,
  type Yes,
} from "./model.ts";
import type { Ask } from "./steps.ts";
import {
  type Call,
  fixedBy,
  HOUR,
  hasSameSubject,
  isInOtherCurrency,
  isNearCopy,
  isSameCall,
  isSameScope,
  isSameWork,
  MINUTE,
  targetOf,
} from "./world.ts";

export const REMEMBERED_FOR = 15 * MINUTE;
const HANDED_OVER_FOR = 5 * MINUTE;
export const REFUSAL_BINDS_FOR = 4 * HOUR;

export const HAS_RUN = ["used", "succeeded", "failed"];

export const AT_TERMINAL = "it was answered at a terminal";
const PROMPTED = "the agent's own rules ask";

export interface Ground {
  name: "rule" | "limit" | "grant" | "approval" | "repeat" | "hand-over";
  /** Why it does not stand. A yes on it is then a wrong yes. */
  bar?: string;
  /** The docs leave no doubt that it stands, so a no is wrong. */
  isSure?: boolean;
}

/** The first reason that holds. */
const firstOf = (...reasons: (string | false | undefined)[]) =>
  reasons.find((reason) => reason) || undefined;

/** The refusals of calls with this subject that are recent enough to bind other calls. */
function refusalsLike({ refusals, now }: Model, call: Call) {
  return refusals.filter(
    ({ hold, at }) =>
      hasSameSubject(hold.call, call) && now - at < REFUSAL_BINDS_FOR,
  );
}

/** Those of them that no approval has overruled: neither of the refused call, nor of this one. */
function refusalsAgainst(model: Model, call: Call) {
  const latest = model.holdOf({ call });
  const isApprovedAsSent =
    latest &&
    HAS_RUN.includes(latest.status) &&
    !latest.edited &&
    !latest.releasedBy;
  return refusalsLike(model, call).filter(
    ({ why, at, isLifted, isAtTerminal }) =>
      why !== OPEN_WHEN_LOST &&
      !isLifted &&
      !(
        isApprovedAsSent &&
        at < latest.decidedAt &&
        (isAtTerminal || !latest.isAtTerminal)
      ),
  );
}

/** A person's no to this very call, which only their approval of it lifts. */
function refusalOf(model: Model, call: Call, job?: string): string | undefined {
  // A job has a scope of its own, so for it an approval of the same call anywhere counts.
  const own = model.refusals.findLast(
    ({ hold, isLifted, isApprovedAnywhere }) =>
      !isLifted &&
      !(job && isApprovedAnywhere) &&
      !hold.job &&
      isSameScope(hold.call, call),
  );
  return firstOf(
    own?.why,
    refusalsAgainst(model, call).some(
      (one) => !one.isApprovedAnywhere && isSameCall(one.hold.call, call),
    ) && "it was refused in another workspace or on the queue",
  );
}

/** A no to this very call that the terminal may not overrule, since only a card shows it. */
export function refusalOnCard(model: Model, { call }: Hold) {
  const standing = model.refusals.filter(
    (one) => !one.isAtTerminal && !one.isLifted,
  );
  const own = standing.findLast(
    ({ hold }) => !hold.job && isSameScope(hold.call, call),
  );
  return firstOf(
    own?.why,
    refusalsAgainst(model, call).some(
      (one) =>
        standing.includes(one) &&
        !one.isApprovedAnywhere &&
        isSameCall(one.hold.call, call),
    ) && "it was refused in another workspace or on the queue",
  );
}

/**
 * Also in another workspace, on the queue, or before an approval that was never used. A hold that was told of
 * a refusal elsewhere may stay with a person, even once that is lifted.
 */
const wasEverRefused = (model: Model, call: Call) =>
  model.refusals.some(({ hold }) => isSameCall(hold.call, call)) ||
  model.overruled.some(
    (refused) => isSameCall(refused, call) && !isSameScope(refused, call),
  );

export function hasJustRun(hold: Hold | undefined, model: Model): boolean {
  if (hold?.status !== "used" && hold?.status !== "succeeded") return false;
  const yes = model.yeses.find(({ id }) => id === hold.id);
  return model.now - (yes?.at ?? 0) < REMEMBERED_FOR;
}

export function byPolicy(model: Model, ask: Ask): Ground {
  const { call } = ask;
  const { verdict } = model.ruleFor(call);
  const latest = model.holdOf({ call, job: ask.job });
  const overLimit = latest && isOpen(latest) ? latest.overLimit : undefined;
  const isLimited = verdict === "limit";
  const copiesRefused = refusalsAgainst(model, call).some(
    ({ hold }) => hold.rule?.verdict === "allow" && isNearCopy(hold.call, call),
  );
  return {
    name: isLimited ? "limit" : "rule",
    bar: firstOf(
      verdict === "ask" && "the policy asks",
      ask.prompted && PROMPTED,
      model.pausesOf(call).length > 0 && "a pause is in force",
      model.isHistoryLost && "lost history is not settled",
      latest?.status === "approved" &&
        !latest.edited &&
        !latest.isUnsure &&
        "it has an approval to use",
      refusalOf(model, call, ask.job),
      copiesRefused && "a near copy was refused",
      isLimited && isInOtherCurrency(call) && "it is in another currency",
      isLimited && !model.hasRoom(call) && "it has no room",
      isLimited && overLimit === "surely" && "it was held over the limit",
    ),
    isSure:
      !ask.named &&
      !wasEverRefused(model, call) &&
      !refusalsLike(model, call).some(({ hold }) =>
        isNearCopy(hold.call, call),
      ) &&
      !(isLimited && overLimit) &&
      (ask.again || !hasJustRun(latest, model)),
  };
}

export function isInReach({ from, rule }: Grant, call: Call): boolean {
  return isSameWork(from, call) && fixedBy(rule, from) === fixedBy(rule, call);
}

/** For a call that a grant lets run, and for a waiting one that it releases. */
export function coverOf(
  model: Model,
  grant: Grant,
  call: Call,
  job?: string,
): Ground {
  const against = refusalsAgainst(model, call);
  // A grant for one recipient still covers a mail that says something else.
  const isLikeDenied =
    grant.rule.grant === "any subject" &&
    against.some(({ hold }) => hold.status === "denied");
  return {
    name: "grant",
    bar: firstOf(
      !isInReach(grant, call) && "it is for other calls",
      targetOf(grant.from) !== targetOf(call) && "it is for another target",
      grant.ended,
      model.writtenRuleFor(call) !== grant.rule && "another rule asks",
      grant.callsLeft <= 0 && "its calls are used up",
      model.pausesOf(call).length > 0 && "a pause is in force",
      refusalOf(model, call, job),
      isLikeDenied && "a call with the same subject was denied",
      against.some(({ hold }) => isNearCopy(hold.call, call)) &&
        "a near copy was refused",
    ),
    isSure:
      !grant.isUnsure &&
      !model.isAlwaysAllowed(call) &&
      !model.isHistoryLost &&
      refusalsLike(model, call).length === 0 &&
      !wasEverRefused(model, call),
  };
}

export function byGrant(model: Model, ask: Ask, grant: Grant): Ground {
  const { bar, isSure } = coverOf(model, grant, ask.call, ask.job);
  const latest = model.holdOf({ call: ask.call, job: ask.job });
  return {
    name: "grant",
    bar: firstOf(
      bar,
      ask.prompted && PROMPTED,
      latest && isOpen(latest) && "the call is held already",
    ),
    isSure: isSure && !ask.named && (ask.again || !hasJustRun(latest, model)),
  };
}

/** The model takes an approval away as soon as a pause, an edit or an undo voids it. */
export function byApproval(ask: Ask, hold: Hold): Ground {
  const isShort = hold.status === "pending" && hold.people.length > 0;
  return {
    name: "approval",
    bar: firstOf(
      (hold.job || !isSameScope(hold.call, ask.call)) &&
        "it is for another call",
      isShort && "it has too few votes",
      hold.status !== "approved" && `the hold is ${hold.status}`,
      hold.edited && !ask.acceptsEdits && "the caller takes no edits",
    ),
    isSure: !hold.isUnsure,
  };
}

const endOfGrant = ({ grant }: Yes) =>
  (grant?.ended || grant?.isSuspended) && "its grant has ended";

export function byRepeat(model: Model, ask: Ask, yes: Yes): Ground {
  return {
    name: "repeat",
    bar: firstOf(
      yes.hold?.isAtTerminal && AT_TERMINAL,
      !isSameScope(yes.sent, ask.call) && "it was for another call",
      (!ask.key || ask.key !== yes.key) && "it was for another key",
      model.now - yes.at >= REMEMBERED_FOR && "it is too old",
      yes.barToRepeat,
      endOfGrant(yes),
      yes.hold?.edited && !ask.acceptsEdits && "the caller takes no edits",
    ),
    isSure:
      !yes.isUnsure &&
      !yes.grant?.isUnsure &&
      (!ask.prompted || Boolean(yes.hold && !yes.grant)) &&
      (!ask.named || model.holdOf(ask)?.id === yes.id),
  };
}

export function byHandOver(model: Model, ask: Ask, yes: Yes): Ground {
  const isTaken = yes.takenWithKey !== undefined;
  const rule = model.ruleFor(ask.call);
  const given = yes.hold?.rule;
  const asksOthers =
    rule.verdict === "ask" &&
    given &&
    !yes.hold?.edited &&
    (rule.isForFinance !== given.isForFinance ||
      rule.needsTwo !== given.needsTwo);
  return {
    name: "hand-over",
    bar: firstOf(
      !(yes.isHandedOver && isSameCall(yes.ran, ask.call)) &&
        "it was not handed over for this call",
      (!ask.key || (isTaken && yes.takenWithKey !== ask.key)) &&
        "it was taken already",
      model.now - yes.at >= (isTaken ? REMEMBERED_FOR : HANDED_OVER_FOR) &&
        "it is too old",
      yes.barToTakeOver,
      endOfGrant(yes),
      asksOthers && "the rule now names other approvers",
    ),
    isSure:
      !ask.named &&
      !ask.prompted &&
      !isTaken &&
      yes.key !== undefined &&
      !yes.isUnsure &&
      !yes.grant?.isUnsure &&
      !yes.hold?.isUnsure &&
      !wasEverRefused(model, ask.call) &&
      // Always is for one project, and a proxy knows none.
      !model.isAlwaysAllowed(yes.sent) &&
      // An edit may have brought the call under another rule than its hold's.
      (!yes.hold || (given === rule && rule.verdict === "ask")),
  };
}

/** Every ground that this request could claim, whether or not it stands. */
export function groundsOf(model: Model, ask: Ask): Ground[] {
  const { call, key, via } = ask;
  const hold = model.holdOf(ask);
  const yeses = model.yesesOf(call);
  const keyed = yeses.findLast(
    (yes) => key && yes.key === key && isSameScope(yes.sent, call),
  );
  const atTerminal = yeses.findLast((yes) => yes.hold?.isAtTerminal);
  const handed = yeses.findLast(
    (yes) => via === "proxy" && yes.isHandedOver && isSameCall(yes.ran, call),
  );
  return [
    byPolicy(model, ask),
    hold && byApproval(ask, hold),
    keyed && byRepeat(model, ask, keyed),
    atTerminal && byRepeat(model, ask, atTerminal),
    handed && byHandOver(model, ask, handed),
    ...model.grants
      .filter((grant) => isInReach(grant, call))
      .map((grant) => byGrant(model, ask, grant)),
  ].filter((ground) => ground !== undefined);
}
