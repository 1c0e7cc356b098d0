// What a policy would have made of past calls: how often it stops them, where, and why.
import { type Call, toolOf } from "../../calls/call.ts";
import { maskArgs, maskText } from "../../calls/masking.ts";
import { previewOf } from "../../calls/preview.ts";
import type { Judged } from "../../gate/verdict/judge.ts";
import { Rehearsal } from "../../gate/verdict/rehearsal.ts";
import { traitsOf } from "../../policy/match/condition.ts";
import type { Policy, Rule } from "../../policy/policy.ts";
import { routeOf, withRisk } from "../../policy/route.ts";
import { placeOf } from "../../policy/verdict.ts";
import { shorten } from "../../text/shorten.ts";
import { PlayedGrants } from "./played-grants.ts";

export interface Tried {
  call: Call;
  session: string;
  /** When it was made, if that is known. */
  at?: number;
}

export interface Counts {
  calls: number;
  allowed: number;
  asked: number;
  blocked: number;
}

export interface Cause {
  verdict: "ask" | "block";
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
const COUNTED_AS = {
  allow: "allowed",
  ask: "asked",
  block: "blocked",
} as const;

const noCounts = (): Counts => ({ calls: 0, allowed: 0, asked: 0, blocked: 0 });

function exampleOf(call: Call, { reason }: Judged): string {
  const { cwd: _cwd, ...args } = maskArgs(call.args, call);
  if (typeof args.command === "string") return shorten(args.command, 200);
  return previewOf(args, reason.tested) || maskText(toolOf(call));
}

/** Takes calls in the order that they were made, and keeps only counts and a few examples. */
export class Tryout {
  readonly #policy: Policy;
  readonly #rehearsal: Rehearsal;
  #now = 0;
  readonly #total = noCounts();
  readonly #sessions = new Map<string, Counts & { project?: string }>();
  readonly #causes = new Map<string, Cause>();
  readonly #grants: PlayedGrants | undefined;

  /** With `grants`, each grant that is offered is taken. */
  constructor(policy: Policy, { grants = false } = {}) {
    this.#grants = grants ? new PlayedGrants() : undefined;
    this.#policy = policy;
    this.#rehearsal = new Rehearsal(policy);
  }

  add(tried: Tried): void {
    const judged = this.#judge(tried);
    const { session, call } = tried;
    const counts = this.#sessions.get(session) ?? {
      project: call.workspace && maskText(call.workspace.root),
      ...noCounts(),
    };
    this.#sessions.set(session, counts);
    for (const one of [this.#total, counts]) {
      one.calls++;
      one[COUNTED_AS[judged.verdict]]++;
    }
    if (judged.verdict !== "allow") this.#note(tried, judged, judged.verdict);
  }

  /** A call with no time counts as made with the one before it. */
  #judge({ call, at }: Tried): Judged {
    this.#now = at ?? this.#now;
    const judged = this.#rehearsal.judge(call, this.#now);
    const isGranted = this.#grants?.covers(judged, this.#now);
    return isGranted ? { ...judged, verdict: "allow" } : judged;
  }

  #note({ call, session }: Tried, judged: Judged, verdict: Cause["verdict"]) {
    const { reason } = judged;
    const route = routeOf(this.#policy, call);
    const rule = route.rules.find((one) => one.reason.rule === reason.rule);
    const trait = rule && decidingTrait(rule, withRisk(call, route));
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
    const example = exampleOf(call, judged);
    if (cause.examples.some((one) => one.call === example)) return;
    cause.examples.push({
      call: example,
      why: reason.why,
      session: maskText(session),
    });
  }

  /** Sessions and causes, those that stop the most first. */
  get result() {
    const { calls, allowed } = this.#total;
    const stops = (one: Counts) => one.calls - one.allowed;
    return {
      ...this.#total,
      unasked_share: allowed / calls,
      grants: this.#grants && { ...this.#grants },
      sessions: [...this.#sessions]
        .map(([session, counts]) => ({ session: maskText(session), ...counts }))
        .sort((a, b) => stops(b) - stops(a)),
      causes: [...this.#causes.values()].sort((a, b) => b.count - a.count),
    };
  }
}

function decidingTrait({ conditions }: Rule, call: Call) {
  return conditions.flatMap((condition) =>
    traitsOf(condition, call).filter(
      ({ word }) =>
        condition.traits?.listed.includes(word) !== condition.negate,
    ),
  )[0];
}
