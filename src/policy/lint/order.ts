import { regexIn } from "../patterns/pattern.ts";
import type { Policy, Rule } from "../policy.ts";
import { areForOthers, coversCallers } from "./callers.ts";
import { covers, implies, isExact, overlaps } from "./cover.ts";
import type { Warning } from "./warning.ts";

/** A rule, and the slug that its `match` leaves out if it is a connector's own. */
interface Placed {
  rule: Rule;
  slug?: string;
}

/** The later rule's `match`, spelled as the earlier one would see it. */
function matchFor(earlier: Placed, { rule, slug }: Placed): string[] {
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
function isException(allow: Placed, pattern: string, block: Placed): boolean {
  // A connector's regex has no exact spelling among the project's rules.
  const match = block.rule.match.filter(
    (one) => allow.slug === block.slug || !regexIn(one),
  );
  const blocked = matchFor(allow, { ...block, rule: { ...block.rule, match } });
  return isImplied(block.rule, allow.rule) && covers(blocked, pattern);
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
  const overlapping = earlier.rule.match.filter(
    (allowed) =>
      blocked.some((one) => overlaps(allowed, one)) &&
      !isException(earlier, allowed, later),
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

function warningOf(later: Placed, above: Placed[]): Warning[] {
  const { line } = later.rule;
  const shadow = above.find((earlier) => shadows(earlier, later));
  if (shadow) {
    const message = `this rule is shadowed by the one on line ${shadow.rule.line}, which is tried first and fits the same calls. Move it above that one, or remove it.`;
    return [{ line, code: "shadowed", message }];
  }
  const allow = above.find((earlier) => undercuts(earlier, later));
  if (!allow) return [];
  const message = `this block is below the wildcard allow on line ${allow.rule.line}, so a call that fits both runs. Move the block above it.`;
  return [{ line, code: "block-below-allow", message }];
}

function inOrder(rules: Placed[], above: Placed[]): Warning[] {
  return rules.flatMap((later, at) =>
    warningOf(later, above.concat(rules.slice(0, at))),
  );
}

/** A policy set is meant to override its connector's rules, so those two are not compared. */
export function orderWarnings(policy: Policy): Warning[] {
  const project = policy.rules.all.map((rule) => ({ rule }));
  const own = [...policy.connectors].flatMap(([slug, { rules, sets }]) =>
    [rules, ...sets.values()].map(({ all }) =>
      all.map((rule) => ({ rule, slug })),
    ),
  );
  return [
    inOrder(project, []),
    ...own.map((one) => inOrder(one, project)),
  ].flat();
}
