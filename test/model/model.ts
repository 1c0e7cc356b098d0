// What people and agents have done and been told, and what time, pauses and edits do to that.
import type { Session } from "./sessions.ts";
import type { PauseStep, Target } from "./steps.ts";
import {
  CALLERS,
  type Call,
  COVERS,
  FINANCE_GROUPS,
  fitsLimit,
  fixedBy,
  HOLD_TTL,
  hasSameSubject,
  isSameCall,
  isSameScope,
  isSameWork,
  LIMIT_WINDOW,
  MANAGER,
  MINUTE,
  type Policy,
  RULES,
  type Rule,
  ruleFor,
  targetOf,
} from "./world.ts";

/** A row that the audit must have. Without `call`, its arguments are left open. */
export interface Deed {
  event: string;
  person?: string;
  call?: Call;
  /** In whose place the person acted. */
  covers?: string;
  isAtTerminal?: boolean;
}

export interface Hold {
  id: string;
  call: Call;
  job?: string;
  acceptsAllow?: boolean;
  acceptsEdits?: boolean;
  openedAt: number;
  status: string;
  /** Who approved it, or who denied it. */
  people: string[];
  /** For each person who last voted as a cover, in whose place. */
  places: Record<string, string | undefined>;
  /** The votes that it had when it was denied. */
  votesBeforeDenial?: string[];
  decidedAt: number;
  validUntil: number;
  /** The rule that says who decides. The docs name none once the policy allows what it had held. */
  rule?: Rule;
  /** The promises leave open whether its votes still count, so the model follows the card. */
  isUnsure?: boolean;
  overLimit?: "surely" | "perhaps";
  edited?: Call;
  releasedBy?: Grant;
  madeGrant?: Grant;
  /** The round on its card, and the one from before it was last reopened. */
  round?: number;
  staleRound?: number;
  reopenings: number;
  dialog?: "open" | "closed";
  /** Its decision came from the dialog. */
  isAtTerminal?: boolean;
  /** It was denied, and had already run. */
  hasLateDenial?: boolean;
  /** Whether it is held only because the agent's own rules ask. */
  prompt?: "surely" | "perhaps";
  /** The session that last stopped waiting for it, until that or another has heard. */
  unheardBy?: Session;
  deeds: Deed[];
}

export interface Grant {
  id: string;
  from: Call;
  rule: Rule;
  person: string;
  until: number;
  callsLeft: number;
  /** Why it ended. */
  ended?: string;
  /** It was used up, and its rule or its maker's right is gone for now. Its last yeses may be repeated if that comes back. */
  isSuspended?: boolean;
  isUnsure?: boolean;
}

/** A yes that has an id, and so might be repeated. */
export interface Yes {
  id: string;
  job?: string;
  sent: Call;
  ran: Call;
  at: number;
  key?: string;
  hold?: Hold;
  grant?: Grant;
  isHandedOver?: boolean;
  takenWithKey?: string;
  /** What has come since that forbids a repeat, and a taking over. */
  barToRepeat?: string;
  barToTakeOver?: string;
  isUnsure?: boolean;
  outcome?: string;
}

export interface Refusal {
  hold: Hold;
  why: string;
  at: number;
  isAtTerminal?: boolean;
  /** A person has since approved the call as it was sent. */
  isLifted?: boolean;
  /** The same call has since been approved, perhaps in another workspace or on the queue. */
  isApprovedAnywhere?: boolean;
}

export const OPEN_WHEN_LOST = "it was open when history was lost";

export const isOpen = ({ status }: Hold) =>
  status === "pending" || status === "approved";

export const quorumOf = (rule: Rule) => (rule.needsTwo ? 2 : 1);

const hasDefaultDeciders = (rule?: Rule) => rule && !rule.isForFinance;

function covers({ agent, tool, only }: PauseStep, call: Call): boolean {
  const isTheirs = !agent || agent === CALLERS[call.caller].agent;
  return isTheirs && (!tool || (tool === call.tool && only !== "another tool"));
}

export class Model {
  now: number;
  policy: Policy;
  finance = FINANCE_GROUPS[0];
  covers = COVERS[0];
  /** Until when each person is away. */
  readonly away = new Map<string, number>();
  pauses: (PauseStep & { until: number })[] = [];
  isHistoryLost = false;
  readonly proxies = new Set<string>();
  /** Something has happened that cards follow only when the service reviews its holds. */
  needsReview = false;
  /** The times at which a plain rule let a call run. */
  readonly allowedAt: number[] = [];
  readonly holds: Hold[] = [];
  readonly grants: Grant[] = [];
  /** The calls for which a manager chose Always, each with what its rule then fixed. */
  always: { from: Call; fixed: unknown }[] = [];
  readonly yeses: Yes[] = [];
  refusals: Refusal[] = [];
  /** The calls whose refusal is over. */
  readonly overruled: Call[] = [];
  readonly spent: { call: Call; at: number }[] = [];
  /** By kind. After one of these the model and the product no longer agree on what has happened. */
  readonly violations = new Map<string, string>();
  /** By kind. An untrue row misleads no later step, so a sequence goes on after it. */
  readonly untrueRows = new Map<string, string>();
  readonly reached: string[] = [];

  constructor(policy: Policy, now: number) {
    this.policy = policy;
    this.now = now;
  }

  fail(kind: string, detail = ""): void {
    if (!this.violations.has(kind)) this.violations.set(kind, detail);
  }

  failRow(kind: string, detail = ""): void {
    if (!this.untrueRows.has(kind)) this.untrueRows.set(kind, detail);
  }

  holdOf({ call, job, older }: Target): Hold | undefined {
    return this.holds
      .filter((hold) => hold.job === job && isSameScope(hold.call, call))
      .at(older ? -2 : -1);
  }

  /** Whatever Always has added. */
  writtenRuleFor(call: Call): Rule {
    return ruleFor(this.policy, call);
  }

  /** Always covers what its grant would have, and only while a rule offers one. */
  isAlwaysAllowed(call: Call): boolean {
    const rule = this.writtenRuleFor(call);
    return this.always.some(
      ({ from, fixed }) =>
        rule.grant &&
        isSameWork(from, call) &&
        targetOf(from) === targetOf(call) &&
        fixed === fixedBy(rule, call),
    );
  }

  /** A job that accepts no allow passes over an allow rule. In this world only a limit has a rule below it. */
  ruleFor(call: Call, { job, acceptsAllow }: Partial<Hold> = {}): Rule {
    if (job && !acceptsAllow) return this.ruleForPrompt(call);
    return this.isAlwaysAllowed(call) ? RULES.allow : this.writtenRuleFor(call);
  }

  /** The agent's own prompt passes over Always and a limit, so the rule below them says who decides. */
  ruleForPrompt(call: Call): Rule {
    const rule = this.writtenRuleFor(call);
    return rule === RULES.limit ? RULES.ask : rule;
  }

  pausesOf(call: Call) {
    return this.pauses.filter(
      (pause) => this.now < pause.until && covers(pause, call),
    );
  }

  isBlocked(call: Call): boolean {
    const isPaused = this.pausesOf(call).some(({ block }) => block);
    return isPaused || this.ruleFor(call).verdict === "block";
  }

  hasRoom(call: Call): boolean {
    const counted = this.spent.filter(({ at }) => this.now - at < LIMIT_WINDOW);
    return fitsLimit(
      call,
      counted.map((one) => one.call),
    );
  }

  decidersOf(rule: Rule, call: Call): (string | undefined)[] {
    const { requester } = CALLERS[call.caller];
    return rule.isForFinance ? this.finance : [MANAGER, requester];
  }

  #isBarred(person: string, rule: Rule, call: Call) {
    return rule.barsRequester && person === CALLERS[call.caller].requester;
  }

  /** In their own right. */
  mayApprove(person: string, rule: Rule, call: Call): boolean {
    if (this.#isBarred(person, rule, call)) return false;
    return this.decidersOf(rule, call).includes(person);
  }

  /** The deciders for whom this person may deny now, beginning with themselves. */
  placesToDeny(person: string, rule: Rule, call: Call): string[] {
    const deciders = this.decidersOf(rule, call).flatMap((one) => one ?? []);
    const covered = deciders.filter(
      (one) =>
        this.covers[one] === person && this.now < (this.away.get(one) ?? 0),
    );
    return deciders.includes(person) ? [person, ...covered] : covered;
  }

  placesToApprove(person: string, rule: Rule, call: Call): string[] {
    if (this.#isBarred(person, rule, call)) return [];
    return this.placesToDeny(person, rule, call).filter((one) =>
      this.mayApprove(one, rule, call),
    );
  }

  /** Whether their vote on the hold counts under this rule, whoever is away by now. */
  stillCounts(person: string, { places }: Hold, rule: Rule, call: Call) {
    const place = places[person] ?? person;
    if (place !== person && this.covers[place] !== person) return false;
    return (
      !this.#isBarred(person, rule, call) && this.mayApprove(place, rule, call)
    );
  }

  /** Whether this person's yes alone is enough for a call that they have edited. */
  mayEditTo(person: string, edited: Call, hold: Hold): boolean {
    const rule = this.ruleFor(edited, hold);
    if (rule.verdict === "allow" && (!hold.job || hold.acceptsAllow))
      return true;
    if (rule.verdict === "block" || rule.needsTwo) return false;
    if (hold.edited && this.stillCounts(person, hold, rule, edited))
      return true;
    return this.placesToApprove(person, rule, edited).length > 0;
  }

  open(id: string, call: Call, more: Partial<Hold>): Hold {
    const hold: Hold = {
      id,
      call,
      openedAt: this.now,
      status: "pending",
      people: [],
      places: {},
      decidedAt: 0,
      validUntil: 0,
      rule: this.ruleFor(call, more),
      reopenings: 0,
      deeds: [],
      ...more,
    };
    this.holds.push(hold);
    for (const yes of this.yesesOf(call)) yes.isUnsure = true;
    return hold;
  }

  /** Takes a decision away. Without `votesLeft` a new round starts. */
  reopen(hold: Hold, votesLeft?: string[]): void {
    if (!votesLeft) {
      hold.staleRound = hold.round;
      hold.reopenings++;
    }
    hold.people = votesLeft ?? [];
    hold.status = this.now < hold.openedAt + HOLD_TTL ? "pending" : "expired";
    hold.edited = undefined;
    hold.releasedBy = undefined;
    hold.madeGrant = undefined;
  }

  refuse(hold: Hold, why: string, isAtTerminal = false): void {
    this.refusals.push({ hold, why, at: this.now, isAtTerminal });
    // The promises leave open whether it reaches back to what was given to like calls.
    for (const yes of this.yeses)
      if (hasSameSubject(yes.sent, hold.call)) yes.isUnsure = true;
    for (const other of this.holds)
      if (
        other !== hold &&
        other.releasedBy &&
        hasSameSubject(other.call, hold.call)
      )
        other.isUnsure = true;
  }

  yesesOf(call: Call): Yes[] {
    return this.yeses.filter(
      ({ sent, ran }) => isSameCall(sent, call) || isSameCall(ran, call),
    );
  }

  /** A repeat is of the call as it was sent, and a proxy sees it as it was edited. */
  forbidRepeatsOf(call: Call, why: string): void {
    for (const yes of this.yesesOf(call)) {
      yes.isUnsure = true;
      if (isSameCall(yes.sent, call)) yes.barToRepeat ??= why;
      if (isSameCall(yes.ran, call)) yes.barToTakeOver ??= why;
    }
  }

  /** A rule may block a call in one workspace only, so a block says nothing of the others. */
  forbidRepeatsOfBlocked(call: Call, why: string): void {
    for (const yes of this.yesesOf(call)) {
      yes.isUnsure = true;
      if (!isSameScope(yes.sent, call)) continue;
      yes.barToRepeat ??= why;
      yes.barToTakeOver ??= why;
    }
  }

  forbidRepeats(yeses: Yes[], why: string): void {
    for (const yes of yeses) {
      yes.barToRepeat ??= why;
      yes.barToTakeOver ??= why;
    }
  }

  endGrant(grant: Grant, why: string): void {
    grant.ended ??= why;
    this.#takeBackReleased(grant);
  }

  #takeBackReleased(grant: Grant): void {
    for (const hold of this.holds) {
      if (hold.status !== "approved" || hold.releasedBy !== grant) continue;
      this.reopen(hold);
      this.needsReview = true;
    }
  }

  passTime(span: number): void {
    this.now += span;
    for (const hold of this.holds) {
      if (hold.status === "pending" && this.now >= hold.openedAt + HOLD_TTL)
        hold.status = "expired";
      if (hold.status !== "approved" || this.now < hold.validUntil) continue;
      hold.status = "lapsed";
      if (hold.unheardBy) this.reached.push("lapse of an unheard approval");
    }
    for (const grant of this.grants)
      if (this.now >= grant.until) grant.ended ??= "its time ran out";
  }

  pause(pause: PauseStep): void {
    const until = this.now + (pause.minutes ?? Infinity) * MINUTE;
    this.pauses.push({ ...pause, until });
    if (pause.only) this.reached.push(`pause of ${pause.only}`);
    const paused = this.yeses.filter(({ sent }) => covers(pause, sent));
    this.forbidRepeats(paused, "a pause came since");
    for (const hold of this.holds) {
      if (hold.status !== "approved" || !covers(pause, hold.call)) continue;
      this.reopen(hold);
      if (hold.unheardBy) this.reached.push("pause of an unheard approval");
    }
  }

  loseHistory(): void {
    this.isHistoryLost = true;
    this.needsReview = true;
    this.forbidRepeats(this.yeses, "history was lost since");
    for (const hold of this.holds) hold.votesBeforeDenial = [];
    for (const hold of this.holds.filter(isOpen)) {
      this.refuse(hold, OPEN_WHEN_LOST);
      this.reopen(hold);
    }
    for (const grant of this.grants) this.endGrant(grant, "history was lost");
  }

  /** An edit of the policy or the team can take an approval away, but never gives one. */
  editFiles(policy: Policy, finance: string[]): void {
    this.policy = policy;
    this.finance = finance;
    this.needsReview = true;
    for (const yes of this.yeses) yes.isUnsure = true;
    for (const grant of this.grants) {
      const why =
        (this.writtenRuleFor(grant.from) !== grant.rule &&
          "its rule changed") ||
        (!this.mayApprove(grant.person, grant.rule, grant.from) &&
          "its maker could no longer approve");
      if (grant.callsLeft <= 0) {
        grant.isSuspended = Boolean(why);
        if (why) this.#takeBackReleased(grant);
      } else if (why) this.endGrant(grant, why);
    }
    for (const hold of this.holds.filter(isOpen)) this.judgeAgain(hold);
  }

  judgeAgain(hold: Hold, rule = this.ruleFor(hold.call, hold)): void {
    hold.prompt &&= "perhaps";
    if (rule !== RULES.limit && hold.overLimit) hold.overLimit = "perhaps";
    if (rule.verdict === "ask") {
      hold.rule = rule;
    } else if (
      rule.verdict !== "block" &&
      (hold.edited || !hasDefaultDeciders(hold.rule))
    ) {
      hold.rule = undefined;
      hold.isUnsure = true;
    }
    this.#recount(hold);
    if (rule.verdict === "block" && isOpen(hold)) hold.status = "blocked";
  }

  #recount(hold: Hold): void {
    const { rule, call, edited, people } = hold;
    if (edited && !this.mayEditTo(people[0], edited, hold))
      this.reopen(hold, []);
    if (!rule) return;
    const standing = hold.people.filter((one) =>
      this.stillCounts(one, hold, rule, call),
    );
    const needed = hold.edited ? 1 : quorumOf(rule);
    if (hold.status === "pending" || standing.length < needed)
      if (isOpen(hold)) this.reopen(hold, standing);
  }
}
