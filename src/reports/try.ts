// `desk policy try`: how often a policy would have stopped the calls in a transcript, where, and why.

import { type Call, toolOf } from "../calls/call.ts";
import { maskArgs, maskOptional, maskText } from "../calls/masking.ts";
import { previewOf } from "../calls/preview.ts";
import { grantsFor, type Judged } from "../gate/verdict/judge.ts";
import { Simulation } from "../gate/verdict/simulation.ts";
import type { Offer } from "../holds/offer.ts";
import { traitsOf } from "../policy/match/condition.ts";
import { isAmong } from "../policy/match/traits.ts";
import type { Policy } from "../policy/policy.ts";
import { routeOf, withRisk } from "../policy/route.ts";
import { placeOf, type Reason } from "../policy/verdict.ts";
import { shorten } from "../text/shorten.ts";

export interface TranscriptCall {
  call: Call;
  session: string;
  /** When it was made, if that is known. */
  at?: number;
}

/** One reason for which calls were stopped. */
export interface Cause {
  verdict: Judged["verdict"];
  /** The effect or place that the rule found, or else the rule. */
  cause: string;
  /** The program and subcommand, or the tool. */
  what: string;
  /** The rule's file and line. */
  place: string;
  count: number;
  /** Masked. */
  examples: { call: string; why: string; session: string }[];
}

const MAX_EXAMPLES = 3;

/** Stands in for a person who makes every grant that is offered, for the longest time allowed. */
export class SimulatedGrants {
  made = 0;
  /** How many calls ran under them. */
  covered = 0;
  readonly #byKind = new Map<
    string,
    { offer: Offer; from: number; left: number }[]
  >();

  /** Whether the call runs under earlier grants. If it does not, the grant that it offers is made. */
  covers(judged: Judged, now: number): boolean {
    const { offer } = judged;
    if (!offer) return false;
    const grants = this.#byKind.get(offer.kind) ?? [];
    this.#byKind.set(offer.kind, grants);
    // Transcripts are read file by file, so a grant may be from a later day than the call.
    const inForce = grants.filter(
      ({ from, left }) => left > 0 && from <= now && now < from + offer.upTo,
    );
    const used = grantsFor(judged, inForce);
    if (!used) {
      this.made++;
      grants.push({ offer, from: now, left: offer.calls ?? Infinity });
      return false;
    }
    this.covered++;
    for (const grant of used) grant.left--;
    return true;
  }
}

/** The effect or place that made the deciding rule match the call, if it has such a condition. */
function decidingTrait(policy: Policy, call: Call, reason: Reason) {
  const route = routeOf(policy, call);
  const rule = route.rules.find((one) => one.reason.rule === reason.rule);
  return rule?.conditions.flatMap((condition) =>
    traitsOf(condition, withRisk(call, route)).filter(
      (trait) =>
        isAmong(trait, condition.traits?.listed ?? []) !== condition.negate,
    ),
  )[0];
}

function exampleOf(call: Call, reason: Reason): string {
  const { cwd: _cwd, ...args } = maskArgs(call.args, call);
  if (typeof args.command === "string") return shorten(args.command, 200);
  return previewOf(args, reason.tested) || maskText(toolOf(call));
}

const noCalls = () => ({ calls: 0, allowed: 0, asked: 0, blocked: 0 });
const COUNTED_AS = {
  allow: "allowed",
  ask: "asked",
  block: "blocked",
} as const;

/** `project` is the workspace of the session's first call. */
function newSession({ session, call }: TranscriptCall) {
  const project = maskOptional(call.workspace?.root);
  return { session: maskText(session), project, ...noCalls() };
}

/** Takes calls in the order that they were made, and keeps only counts and a few examples. */
export class TryReport {
  readonly #simulation: Simulation;
  readonly #grants: SimulatedGrants | undefined;
  readonly #total = noCalls();
  readonly #sessions = new Map<string, ReturnType<typeof newSession>>();
  readonly #causes = new Map<string, Cause>();
  #now = 0;

  constructor(policy: Policy, { grants = false } = {}) {
    this.#simulation = new Simulation(policy);
    this.#grants = grants ? new SimulatedGrants() : undefined;
  }

  add(past: TranscriptCall): void {
    // A call with no time counts as made at the same time as the one before it.
    this.#now = past.at ?? this.#now;
    const judged = this.#simulation.judge(past.call, this.#now);
    const isGranted = this.#grants?.covers(judged, this.#now);
    const verdict = isGranted ? "allow" : judged.verdict;
    const session = this.#sessions.get(past.session) ?? newSession(past);
    this.#sessions.set(past.session, session);
    for (const counts of [this.#total, session]) {
      counts.calls++;
      counts[COUNTED_AS[verdict]]++;
    }
    if (verdict !== "allow") this.#addCause(past.call, session.session, judged);
  }

  #addCause(call: Call, session: string, { verdict, reason }: Judged): void {
    const trait = decidingTrait(this.#simulation.policy, call, reason);
    const kind = {
      verdict,
      cause: trait?.word ?? reason.description ?? reason.rule,
      what: shorten(maskText(trait?.name ?? toolOf(call)), 60),
      place: placeOf(reason),
    };
    const key = JSON.stringify(kind);
    const cause = this.#causes.get(key) ?? { ...kind, count: 0, examples: [] };
    this.#causes.set(key, cause);
    cause.count++;
    if (cause.examples.length === MAX_EXAMPLES) return;
    const example = exampleOf(call, reason);
    if (cause.examples.some((one) => one.call === example)) return;
    cause.examples.push({ call: example, why: reason.why, session });
  }

  /** The sessions and causes with the most stopped calls come first. */
  get result() {
    return {
      ...this.#total,
      unasked_share: this.#total.allowed / this.#total.calls,
      unasked_share_by_policy:
        (this.#total.allowed - (this.#grants?.covered ?? 0)) /
        this.#total.calls,
      grants: this.#grants && { ...this.#grants },
      sessions: [...this.#sessions.values()].sort(
        (a, b) => b.asked + b.blocked - (a.asked + a.blocked),
      ),
      causes: [...this.#causes.values()].sort((a, b) => b.count - a.count),
    };
  }
}
