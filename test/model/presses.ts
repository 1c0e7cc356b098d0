// Judges whether a person's press should have counted, and notes what it did in the model.
import { claim, useApproval } from "./answers.ts";
import {
  coverOf,
  isInReach,
  REFUSAL_BINDS_FOR,
  REMEMBERED_FOR,
} from "./grounds.ts";
import { wasJobRefused } from "./jobs.ts";
import { type Grant, type Hold, type Model, quorumOf } from "./model.ts";
import {
  type Call,
  fixedBy,
  GRANT_CALLS,
  HOLD_TTL,
  isSameCall,
  isSameScope,
  MANAGER,
  MINUTE,
  type Rule,
} from "./world.ts";

export interface Pressed {
  hold: Hold;
  person: string;
  /** The button is from before the call was last reopened. */
  isStale: boolean;
  isAtTerminal?: boolean;
  /** The product's words, if it refused. */
  refusal?: string;
}

/** Whether the press counted. `bar` is why it must not, and with `isSure` it otherwise must. */
export function counts(
  model: Model,
  name: string,
  { refusal }: Pressed,
  bar: string | undefined,
  isSure: boolean,
): boolean {
  if (refusal === undefined && bar) model.fail(`${name} counted: ${bar}`);
  else if (bar) model.reached.push(`${name} refused: ${bar}`);
  else if (refusal && isSure) model.fail(`${name} was refused`, refusal);
  return refusal === undefined && !bar;
}

function barToVote(model: Model, pressed: Pressed, isDenial = false) {
  const { hold, person, isStale } = pressed;
  const { rule, call } = hold;
  if (hold.status !== "pending") return "the call does not wait";
  if (isStale) return "the card is stale";
  if (!rule) return undefined;
  const places = isDenial
    ? model.placesToDeny(person, rule, call)
    : model.placesToApprove(person, rule, call);
  return places.length > 0 ? undefined : "the person may not decide";
}

/** The first place that the person may vote in, and in which nobody has. */
function freePlace(model: Model, hold: Hold, person: string) {
  const { rule, call, people, places } = hold;
  if (!rule) return person;
  return model
    .placesToApprove(person, rule, call)
    .find((place) => people.every((one) => (places[one] ?? one) !== place));
}

export function barToApprove(model: Model, pressed: Pressed) {
  const { hold, person } = pressed;
  const hasPlace =
    hold.people.includes(person) || freePlace(model, hold, person);
  return (
    barToVote(model, pressed) ?? (hasPlace ? undefined : "its place has voted")
  );
}

function addVote(model: Model, pressed: Pressed): void {
  const { hold, person, isAtTerminal } = pressed;
  if (hold.people.includes(person)) return;
  const place = freePlace(model, hold, person);
  const covers = place === person ? undefined : place;
  if (covers) model.reached.push("vote of a cover");
  hold.places[person] = covers;
  hold.people.push(person);
  const call = hold.edited ?? hold.call;
  hold.deeds.push({ event: "voted", person, call, covers, isAtTerminal });
}

function approve(model: Model, hold: Hold, isAtTerminal = false): void {
  const { call, job, edited, releasedBy } = hold;
  hold.status = "approved";
  hold.decidedAt = model.now;
  hold.isAtTerminal = isAtTerminal;
  hold.validUntil = Math.min(
    model.now + (hold.unheardBy && !releasedBy ? HOLD_TTL : REMEMBERED_FOR),
    releasedBy?.until ?? Infinity,
  );
  hold.deeds.push({ event: "approved", call: edited ?? call });
  if (!edited && !releasedBy) {
    for (const refusal of model.refusals) {
      if (!isSameCall(refusal.hold.call, call)) continue;
      if (isAtTerminal && !refusal.isAtTerminal) continue;
      refusal.isApprovedAnywhere = true;
      if (refusal.hold.job !== job || refusal.hold.call.root !== call.root)
        continue;
      refusal.isLifted = true;
    }
  }
  if (model.isBlocked(call)) {
    hold.status = "blocked";
  } else if (job) {
    model.reached.push(edited ? "yes to an edited job" : "yes to a job");
    if (releasedBy) model.reached.push("release of a waiting job");
    useApproval(model, hold);
  }
}

/** `status` is the hold's afterwards, which the model follows only where no rule gives a quorum. */
export function judgeApproval(model: Model, pressed: Pressed, status?: string) {
  const { hold } = pressed;
  const bar = barToApprove(model, pressed);
  if (!counts(model, "A vote", pressed, bar, !hold.isUnsure)) return;
  addVote(model, pressed);
  const isEnough = hold.rule
    ? hold.people.length >= quorumOf(hold.rule)
    : status !== "pending";
  if (!isEnough) return;
  if (hold.people.length > 1) model.reached.push("approval by a quorum");
  approve(model, hold, pressed.isAtTerminal);
}

export function judgeEdit(model: Model, pressed: Pressed, edited: Call) {
  const { hold, person } = pressed;
  let bar: string | undefined = barToVote(model, pressed);
  if (!hold.acceptsEdits) bar ??= "the caller takes no edits";
  if (!model.mayEditTo(person, edited, hold))
    bar ??= "one yes is not enough for it";
  const refusals = model.refusals.filter((one) =>
    isSameCall(one.hold.call, edited),
  );
  const isDenied = refusals.some(
    (one) =>
      one.hold.status === "denied" &&
      !one.isApprovedAnywhere &&
      model.now - one.hold.decidedAt < REFUSAL_BINDS_FOR,
  );
  if (isDenied) bar ??= "the edited call was denied";
  const isSure =
    !hold.isUnsure &&
    refusals.length === 0 &&
    model.ruleFor(hold.call).verdict === "ask";
  if (!counts(model, "An edit", pressed, bar, isSure)) return;
  hold.edited = edited;
  hold.people = [];
  // An allowed call has nothing editable, should its hold be judged again.
  hold.isUnsure ||= model.ruleFor(hold.call).verdict !== "ask";
  hold.deeds.push({ event: "edited", person, call: edited });
  model.refuse(hold, "it was edited");
  addVote(model, pressed);
  // If the edited call needs them in another place than they voted in, it may end with that absence.
  const rule = model.ruleFor(edited, hold);
  hold.isUnsure ||=
    rule.verdict !== "allow" && !model.stillCounts(person, hold, rule, edited);
  approve(model, hold);
}

/** The promises leave open whether it has ended. */
function doubtGrant(model: Model, grant: Grant): void {
  grant.isUnsure = true;
  model.needsReview = true;
  for (const hold of model.holds)
    if (hold.releasedBy === grant) hold.isUnsure = true;
}

export function judgeDenial(model: Model, pressed: Pressed): void {
  const { hold, person, isAtTerminal } = pressed;
  const { call } = hold;
  const bar = barToVote(model, pressed, true);
  if (!counts(model, "A denial", pressed, bar, !hold.isUnsure)) return;
  hold.status = "denied";
  hold.votesBeforeDenial = hold.people;
  hold.people = [person];
  hold.decidedAt = model.now;
  hold.isAtTerminal = isAtTerminal;
  hold.deeds.push({ event: "denied", person, call, isAtTerminal });
  model.refuse(hold, "it was denied", isAtTerminal);
  model.forbidRepeatsOf(call, "a denial came since");
  for (const grant of model.grants) {
    if (isSameScope(grant.from, call))
      model.endGrant(grant, "its own call was denied");
    else if (isSameCall(grant.from, call)) doubtGrant(model, grant);
  }
}

export function barToUndo(model: Model, pressed: Pressed, isOwn: boolean) {
  const { hold, person, isStale } = pressed;
  const isTheirs = hold.people.includes(person);
  if (isStale) return "the card is stale";
  if (hold.status === "pending")
    return isTheirs ? undefined : "it is not theirs";
  if (hold.job || !["approved", "denied"].includes(hold.status))
    return "it is final";
  if (!isTheirs && (isOwn || person !== MANAGER)) return "it is not theirs";
  if (hold !== model.holdOf(hold)) return "the agent has asked again";
  return model.now < hold.openedAt + HOLD_TTL ? undefined : "no time is left";
}

export function judgeUndo(model: Model, pressed: Pressed, isOwn: boolean) {
  const { hold, person } = pressed;
  const { status, madeGrant } = hold;
  const bar = barToUndo(model, pressed, isOwn);
  // Their button could be the one for that vote, so it need not take back the denial that followed.
  const hadVoted =
    status === "denied" &&
    hold.deeds.some((deed) => deed.event === "voted" && deed.person === person);
  const isSure =
    !hold.isUnsure && !(hadVoted && (isOwn || hold.people[0] !== person));
  if (!counts(model, "An undo", pressed, bar, isSure)) return;
  hold.deeds.push({ event: "undone", person });
  const votes = status === "denied" ? hold.votesBeforeDenial : hold.people;
  const others = votes?.filter((one) => one !== person) ?? [];
  if (status === "pending") {
    hold.people = others;
    // One vote is no decision, so the promises leave open whether taking it back refuses the call.
    model.refusals.push({
      hold,
      why: "a vote was withdrawn",
      at: model.now,
      isLifted: true,
    });
    return;
  }
  const isOneOfQuorum = isOwn && status === "approved" && others.length > 0;
  if (isOneOfQuorum) model.reached.push("undo of one vote of a quorum");
  model.reopen(hold, isOneOfQuorum ? others : undefined);
  if (isOwn) hold.people = others;
  model.refuse(hold, "its decision was undone");
  // The policy and the team may have changed while it was denied.
  model.judgeAgain(hold);
  model.needsReview = true;
  if (madeGrant) model.endGrant(madeGrant, "its approval was undone");
  for (const grant of model.grants)
    if (isSameCall(grant.from, hold.call)) doubtGrant(model, grant);
}

export interface Granted {
  minutes: number;
  id?: string;
  /** The other holds that are approved now, and were waiting before. */
  released: Hold[];
  /** The holds that existed when the person last read the grant's sentence, if they did. */
  knownWhenRead?: Hold[];
}

function judgeReleases(model: Model, grant: Grant, granted: Granted): void {
  const { released, knownWhenRead } = granted;
  const waiting = model.holds.filter(
    (hold) => hold.status === "pending" && isInReach(grant, hold.call),
  );
  const groundOf = (hold: Hold) => {
    const ground = coverOf(model, grant, hold.call);
    if (hold.job && !hold.acceptsAllow)
      ground.bar ??= "the job accepts no allow";
    if (hold.job && wasJobRefused(model, hold.call))
      ground.bar ??= "an earlier job was refused";
    if (knownWhenRead && !knownWhenRead.includes(hold))
      ground.bar ??= "the call was held after the sentence was read";
    return ground;
  };
  for (const hold of released) {
    claim(model, groundOf(hold));
    model.reached.push("release of a waiting call");
    grant.callsLeft--;
    hold.releasedBy = grant;
    if (!hold.people.includes(grant.person)) {
      hold.people.push(grant.person);
      hold.places[grant.person] = undefined;
    }
    approve(model, hold);
  }
  for (const hold of waiting.filter((one) => !released.includes(one))) {
    const { bar, isSure } = groundOf(hold);
    // The promises leave open whether it releases a call on which its maker's cover has voted.
    const hasCoverVoted = hold.people.some(
      (one) => hold.places[one] === grant.person,
    );
    if (bar) model.reached.push(`no by grant: ${bar}`);
    else if (isSure && !knownWhenRead && !hold.prompt && !hasCoverVoted)
      model.fail("A grant left a call waiting that it covers");
  }
}

function barToGrant(model: Model, pressed: Pressed): string | undefined {
  const { hold, person } = pressed;
  const rule = model.ruleFor(hold.call);
  let bar: string | undefined = barToApprove(model, pressed);
  if (!rule.grant || (hold.job && !hold.acceptsAllow))
    bar ??= "the policy offers none";
  if (!model.mayApprove(person, rule, hold.call))
    bar ??= "the person is only a cover";
  if (model.pausesOf(hold.call).length > 0) bar ??= "a pause is in force";
  return bar;
}

/** `shown` is the rule that held the call when the person read what Always would add. */
export function judgeAlways(model: Model, pressed: Pressed, shown?: Rule) {
  const { hold, person } = pressed;
  const rule = model.ruleFor(hold.call);
  let bar = barToGrant(model, pressed);
  if (person !== MANAGER) bar ??= "the person is no manager";
  if (shown !== rule) bar ??= "its rule was not shown";
  if (
    !counts(model, "Always", pressed, bar, !model.isHistoryLost && !hold.prompt)
  )
    return;
  addVote(model, pressed);
  approve(model, hold);
  model.always.push({ from: hold.call, fixed: fixedBy(rule, hold.call) });
  model.editFiles(model.policy, model.finance);
}

export function judgeGrant(model: Model, pressed: Pressed, granted: Granted) {
  const { hold, person } = pressed;
  const rule = model.ruleFor(hold.call);
  const bar = barToGrant(model, pressed);
  const isSure = !granted.knownWhenRead && !model.isHistoryLost && !hold.prompt;
  if (!counts(model, "A grant", pressed, bar, isSure)) return;
  const grant = {
    id: granted.id ?? "",
    from: hold.call,
    rule,
    person,
    until: model.now + granted.minutes * MINUTE,
    callsLeft: GRANT_CALLS,
  };
  model.grants.push(grant);
  hold.madeGrant = grant;
  addVote(model, pressed);
  approve(model, hold);
  judgeReleases(model, grant, granted);
}
