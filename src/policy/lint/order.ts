import { covers, implies, isExact, overlaps } from "../compare/patterns.ts";
import { regexIn } from "../match/patterns/pattern.ts";
import type { Policy, Rule } from "../policy.ts";
import { areForOthers, coversCallers } from "./callers.ts";
import {
  needsToShadow,
  offersToShadow,
  offersToUndercut,
  waysToUndercut,
} from "./needs.ts";
import { type Need, Sieve } from "./sieve.ts";
import type { Warning } from "./warning.ts";

/** A rule, and the slug that its `match` leaves out if it is a connector's own. */
interface Placed {
  rule: Rule;
  slug?: string;
}

/** The later rule's `match`, spelled as the earlier one would see it. */
function matchFor(
  earlier: { slug?: string },
  { rule, slug }: Placed,
): string[] {
  if (earlier.slug || !slug) return rule.match;
  return rule.match.map((one) => `${slug}.${one.startsWith("/") ? "*" : one}`);
}

/** Whether a call that meets the conditions of `narrow` meets those of `wide`. */
function isImplied(wide: Rule, narrow: Rule): boolean {
  return (
    coversCallers(wide, narrow) &&
    wide.conditions.every((outer) =>
      narrow.conditions.some((inner) => implies(inner, outer)),
    )
  );
}

function shadows(earlier: Placed, later: Placed): boolean {
  // What a limit turns away goes on to the asks and blocks below it.
  if (earlier.rule.limits.length > 0 && later.rule.verdict !== "allow") {
    return false;
  }
  return (
    isImplied(earlier.rule, later.rule) &&
    matchFor(earlier, later).every((one) => covers(earlier.rule.match, one))
  );
}

/** `get_*` above a block of `*` is meant: below it, the allow would never be reached. */
function exceptionsTo(block: Placed, allow: Placed): string[] {
  if (!isImplied(block.rule, allow.rule)) return [];
  if (allow.slug === block.slug) return block.rule.match;
  // A connector's regex has no exact spelling among the project's rules.
  const match = block.rule.match.filter((one) => !regexIn(one));
  return matchFor(allow, { ...block, rule: { ...block.rule, match } });
}

/** An allow of some effects lets through nothing that a block of others is for. */
function areApart(allow: Rule, block: Rule): boolean {
  return allow.conditions.some(({ arg, negate, traits }) =>
    block.conditions.some(
      (other) =>
        other.arg === arg &&
        !negate &&
        !other.negate &&
        other.traits?.key === traits?.key &&
        other.traits?.listed.every((one) => !traits?.listed.includes(one)),
    ),
  );
}

function undercuts(earlier: Placed, later: Placed): boolean {
  if (earlier.rule.verdict !== "allow" || later.rule.verdict !== "block") {
    return false;
  }
  if (areForOthers(earlier.rule, later.rule)) return false;
  if (areApart(earlier.rule, later.rule)) return false;
  const blocked = matchFor(earlier, later);
  const exceptions = exceptionsTo(later, earlier);
  const overlapping = earlier.rule.match.filter(
    (allowed) => overlaps(blocked, allowed) && !covers(exceptions, allowed),
  );
  if (!overlapping.every(isExact)) return true;
  // The wildcard may be in a condition instead: `git *` above `git push*`.
  return (
    overlapping.length > 0 &&
    earlier.rule.conditions.some((wide) =>
      later.rule.conditions.some(
        ({ arg, negate, patterns }) =>
          arg === wide.arg &&
          !negate &&
          !wide.negate &&
          !wide.kinds.includes("path") &&
          patterns.some((one) => covers(wide.patterns, one)),
      ),
    )
  );
}

/** The two ways in which a rule gets in the way of a later one. */
const CLASHES = [
  {
    code: "shadowed",
    test: shadows,
    waysOf: (rule: Rule): Need[][] => [needsToShadow(rule)],
    offersOf: offersToShadow,
    say: (line: number) =>
      `this rule is shadowed by the one on line ${line}, which is tried first and fits the same calls. Move it above that one, or remove it.`,
  },
  {
    code: "block-below-allow",
    test: undercuts,
    waysOf: waysToUndercut,
    offersOf: offersToUndercut,
    say: (line: number) =>
      `this block is below the wildcard allow on line ${line}, so a call that fits both runs. Move the block above it.`,
  },
] as const;

/** For each kind of clash, a search among the first `count` of these rules. */
function searchesIn(rules: Rule[], slug?: string) {
  return CLASHES.map(({ code, test, waysOf, offersOf, say }) => {
    const sieve = new Sieve(
      rules.flatMap((rule, at) => waysOf(rule).map((needs) => ({ at, needs }))),
    );
    return (later: Placed, count = rules.length): Warning | undefined => {
      const offers = offersOf(later.rule, matchFor({ slug }, later));
      const found = sieve.find(offers, count, (at) =>
        test({ rule: rules[at] as Rule, slug }, later),
      );
      const earlier = rules[found ?? -1];
      const { line } = later.rule;
      return earlier && { line, code, message: say(earlier.line) };
    };
  });
}

/** A policy set is meant to override its connector's rules, so those two are not compared. */
export function orderWarnings(policy: Policy): Warning[] {
  const project = searchesIn(policy.rules.all);
  const inOrder = (rules: Rule[], slug?: string) => {
    const own = slug ? searchesIn(rules, slug) : project;
    return rules.flatMap((rule, at) => {
      for (const [kind, search] of own.entries()) {
        const above = slug ? project[kind]?.({ rule, slug }) : undefined;
        const warning = above ?? search({ rule, slug }, at);
        if (warning) return warning;
      }
      return [];
    });
  };
  const ofConnectors = [...policy.connectors].flatMap(
    ([slug, { rules, sets }]) =>
      [rules, ...sets.values()].flatMap(({ all }) => inOrder(all, slug)),
  );
  return inOrder(policy.rules.all).concat(ofConnectors);
}
