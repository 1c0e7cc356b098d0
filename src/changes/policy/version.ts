// A rule that is new, gone, moved or for other calls trades calls with the rules of the other version.
import {
  PatternIndex,
  sizeOf,
} from "../../policy/match/patterns/pattern-index.ts";
import { type Loosening, worstOf } from "../change.ts";
import type { Outcome, PolicyOutline, RuleOutline } from "./outline.ts";
import { areApart, encloses, namesOf } from "./scope.ts";

/**
 * A changed rule is held against this many others, and all of them together against some more.
 * Past that only the kinds of outcome are looked at, so that the work stays linear.
 */
const MOST_TRACED = 100;
const SPARE = 100_000;

export interface Trade {
  /** A rule of the other version. */
  rule: RuleOutline;
  /** How a call fares that it trades with a rule of this outcome. */
  judge(outcome: Outcome): Loosening;
  /** How a call fares that no rule of this version decides. */
  byDefault: Loosening;
  /** Whether it can trade no call with the rule at this place. */
  isSettled(at: number): boolean;
}

/** Whether some calls that `wide` is for go on to `rule`: those past its limit, or those that it is unsure of. */
function passesOn(wide: RuleOutline, rule: RuleOutline): boolean {
  if (rule.verdict === "allow" || wide.verdict === "block") return false;
  if (wide.limits.length > 0) return true;
  if (wide.conditions.length + wide.callers.length === 0) return false;
  const takesOver =
    rule.verdict === "block" || rule.terms.quorum > wide.terms.quorum;
  return wide.verdict === "allow" || takesOver;
}

/** One version's rules, found by their tools. */
export class Version {
  readonly #rules: RuleOutline[];
  #spare = SPARE;
  #index?: PatternIndex<number>;
  #outcomes?: Outcome[];

  constructor({ rules }: PolicyOutline) {
    this.#rules = rules;
  }

  /** The worst that comes of a trade, following the rule's calls down this version. */
  trace({ rule, judge, byDefault, isSettled }: Trade): Loosening {
    const places = this.#placesNear(rule);
    if (!places) {
      const all = this.#kindsOfOutcome();
      const isLooser = all.length > MOST_TRACED || all.some(judge);
      return byDefault ?? (isLooser ? "maybe" : undefined);
    }
    const found: Loosening[] = [];
    for (const at of places) {
      const other = this.#rules[at] as RuleOutline;
      const loosens = isSettled(at) ? undefined : judge(other);
      const isLast = loosens === "yes" || !passesOn(other, rule);
      if (isLast && encloses(other, rule)) return worstOf([...found, loosens]);
      if (!loosens || areApart(rule, other)) continue;
      found.push(encloses(rule, other) ? loosens : "maybe");
    }
    return worstOf([...found, byDefault]);
  }

  #placesNear(rule: RuleOutline): number[] | undefined {
    this.#index ??= new PatternIndex(
      this.#rules.flatMap((one, at) =>
        namesOf(one).reach.map((name) => [name, at] as const),
      ),
    );
    const places = new Set<number>();
    for (const name of namesOf(rule).reach) {
      const found = this.#index.meeting(name);
      const excess = Math.max(sizeOf(found) - MOST_TRACED, 0);
      if (excess > this.#spare) return undefined;
      this.#spare -= excess;
      for (const at of found.flat()) places.add(at);
    }
    return [...places].sort((a, b) => a - b);
  }

  #kindsOfOutcome(): Outcome[] {
    const keyOf = ({ verdict, limits, terms, grant }: Outcome) =>
      JSON.stringify([verdict, limits, terms, grant]);
    this.#outcomes ??= [
      ...new Map(this.#rules.map((one) => [keyOf(one), one])).values(),
    ];
    return this.#outcomes;
  }
}
