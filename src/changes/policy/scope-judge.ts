// Adding, removing or moving a rule, or changing which calls it is for, moves calls between it and
// other rules. Such an edit is harmless only if none of those calls gets a looser outcome.
import { areApart, coversRule } from "../../policy/compare/rules.ts";
import type { Team } from "../../team/team.ts";
import { type Loosening, worstOf } from "../change.ts";
import { looserIfUnread, looserOutcome } from "./outcome.ts";
import type { Outcome, PolicyOutline, RuleOutline } from "./outline.ts";
import type { Pair } from "./pairs.ts";

/** The running service judges an edit, so the work is capped. Past the cap, an edit may loosen. */
const MAX_COMPARISONS = 500_000;

/** Roughly how many patterns the rule has, with a long one counted as several. */
function sizeOf({ match, callers, conditions }: RuleOutline): number {
  const lists = [...callers, ...conditions].map(({ patterns }) => patterns);
  const patterns = [match, ...lists].flat();
  return lists.length + patterns.length + patterns.join("").length / 100;
}

function defaultOutcome({ asksByRisk, terms }: PolicyOutline): Outcome {
  return { verdict: asksByRisk ? "ask" : "allow", limits: [], terms };
}

/** Whether `other` leaves none of `rule`'s calls to the rules below it. */
function takesAllCalls(other: RuleOutline, rule: RuleOutline): boolean {
  const { verdict, limits, callers, conditions } = other;
  // A rule passes on the calls past its limit, and an allow or an ask those that it is unsure of.
  const passesOn =
    verdict !== "block" &&
    limits.length + callers.length + conditions.length > 0;
  return (!passesOn || verdict === rule.verdict) && coversRule(other, rule);
}

export function scopeJudge(
  before: PolicyOutline,
  after: PolicyOutline,
  pairs: Pair[],
  team: Team,
) {
  const pairOf = new Map(
    pairs.flatMap((pair) => [
      [pair.was, pair],
      [pair.is, pair],
    ]),
  );
  const totalSize = [...before.rules, ...after.rules].reduce(
    (size, rule) => size + sizeOf(rule),
    0,
  );
  let comparisons = 0;

  /** Adds the cost of comparing this rule with all others to the total, and says whether that is still under the cap. */
  function canAfford(rule: RuleOutline): boolean {
    comparisons += sizeOf(rule) * totalSize;
    return comparisons <= MAX_COMPARISONS;
  }

  /** Goes down the rules of the other version, and judges each that may share calls with `rule`. It stops at one that takes them all. */
  function judgeAgainst(
    others: RuleOutline[],
    rule: RuleOutline,
    judge: (other: RuleOutline) => Loosening,
    byDefault: Loosening,
  ): Loosening {
    const pair = pairOf.get(rule);
    const found: Loosening[] = [];
    for (const other of others) {
      if (areApart(rule, other)) continue;
      // A change to the rule's own outcome is listed separately.
      const isItself = pair !== undefined && pair === pairOf.get(other);
      const loosens = isItself ? undefined : judge(other);
      if (takesAllCalls(other, rule)) return worstOf([...found, loosens]);
      if (loosens) found.push(coversRule(rule, other) ? loosens : "maybe");
    }
    return worstOf([...found, byDefault]);
  }

  /** Leaves out each rule that the other version has above `index`, for the same calls, since that rule keeps its calls. */
  function withoutRulesAbove(
    { rules }: PolicyOutline,
    side: "from" | "to",
    index: number,
  ) {
    return rules.filter((rule) => {
      const pair = pairOf.get(rule);
      return !pair || pair.hasNewScope || pair[side] >= index;
    });
  }

  /** Judges the calls that a rule, at this index of the new version, takes from the old version. */
  function added(rule: RuleOutline, to: number): Loosening {
    if (rule.verdict === "block") return undefined;
    const judge = (was: Outcome) => looserOutcome(was, rule, team);
    const byDefault = judge(defaultOutcome(before));
    if (!canAfford(rule)) return byDefault ?? "maybe";
    return judgeAgainst(
      withoutRulesAbove(before, "to", to),
      rule,
      judge,
      byDefault,
    );
  }

  /** Judges the calls that a rule, at this index of the old version, leaves to the new version. */
  function removed(rule: RuleOutline, from: number): Loosening {
    if (rule.verdict === "allow" && rule.limits.length === 0) return undefined;
    const judge = (is: RuleOutline) =>
      looserOutcome(rule, is, team) ?? looserIfUnread(rule, is);
    // Under `default_mode: risk`, the calls that are reads will run unasked, and with no limit.
    // That is not worth a warning for an allow that only got narrower.
    const isNarrowedAllow = rule.verdict === "allow" && pairOf.has(rule);
    const ifRead = isNarrowedAllow ? undefined : "maybe";
    const byDefault =
      looserOutcome(rule, defaultOutcome(after), team) ?? ifRead;
    if (!canAfford(rule)) return byDefault ?? "maybe";
    return judgeAgainst(
      withoutRulesAbove(after, "from", from),
      rule,
      judge,
      byDefault,
    );
  }

  function edited({ was, is, from, to }: Pair): Loosening {
    if (!canAfford(is)) return "maybe";
    const loosens = worstOf([added(is, to), removed(was, from)]);
    // A scope that is neither plainly wider nor plainly narrower, such as a new regex, could be either.
    const isComparable = coversRule(was, is) || coversRule(is, was);
    return loosens && (isComparable ? loosens : "maybe");
  }

  return { added, removed, edited };
}
