// Builds the offer for an asked call: which calls a grant made from it would cover. A new call is
// covered by a grant if its own offer matches the grant's.

import canonicalize from "canonicalize";
import { argumentsAt, valuesAt } from "../../calls/arguments-at.ts";
import type { Call } from "../../calls/call.ts";
import { maskArgs, maskNames } from "../../calls/masking.ts";
import { currencyArguments } from "../../calls/money.ts";
import { asksToLeaveSandbox } from "../../calls/plan.ts";
import { contextOf } from "../../effects/context.ts";
import { goesBeyondTarget, toolTarget } from "../../effects/targets/tool.ts";
import { alwaysRulesFor, subjectOf } from "../../grants/always.ts";
import { type AskedKind, kindsOf } from "../../grants/commands.ts";
import type { Offer } from "../../holds/offer.ts";
import { judgeRule } from "../../policy/evaluate.ts";
import { NO, UNREADABLE, YES } from "../../policy/match/answer.ts";
import type { GrantTerms, Policy, Rule, Span } from "../../policy/policy.ts";
import { routeOf, withRisk } from "../../policy/route.ts";
import type { Reason } from "../../policy/verdict.ts";
import { secretsIn } from "../../secrets/find.ts";
import { holdsMask } from "../../secrets/mask.ts";
import { isDecimal } from "../../text/decimal.ts";
import { sha256 } from "../../text/hash.ts";
import { shorten } from "../../text/shorten.ts";
import { partsAsked } from "./parts-asked.ts";

const MAX_VALUE_LENGTH = 200;
const MAX_VALUES = 20;
/** A target is never shortened, so all of it must fit on a card. */
const MAX_TARGET_LENGTH = 600;
const FORCES = /\s--(?:force|overwrite)(?![\w-])/;
const NEVER_BY_TARGET = ["destroy", "secret", "system"];

const namesTools = ({ tools }: Rule) =>
  tools.regexes.length === 0 && tools.globs.every((glob) => glob.isExact);

/** Whether `lower` is a catch-all to which `upper` is an exception. Such a rule does not prevent a grant. */
function isFallback(lower: Rule, upper: Rule): boolean {
  const isNarrower = namesTools(lower) && !namesTools(upper);
  return lower.conditions.length + lower.callers.length === 0 && !isNarrower;
}

/** The rule that holds the call, provided that no rule below it would also ask about it or block it. */
function soleRule(rules: Rule[], call: Call): Rule | undefined {
  const [first, ...lower] = rules.filter((one) => judgeRule(one, call) !== NO);
  if (!first) return undefined;
  const disagrees = (one: Rule) =>
    one.verdict !== "allow" && !isFallback(one, first);
  return lower.some(disagrees) ? undefined : first;
}

/** A rule may be unsure only about the `pinned` arguments, since the grant fixes their values. */
function surelyFits(rule: Rule, call: Call, pinned: string[]): boolean {
  const conditions = rule.conditions.filter(({ arg }) => !pinned.includes(arg));
  return (
    judgeRule(rule, call) !== UNREADABLE &&
    judgeRule({ ...rule, conditions }, call) === YES
  );
}

function secretsAt({ args }: Call, paths: string[]): string[] {
  return paths
    .flatMap((path) => argumentsAt(args, path))
    .flatMap(([, value]) => [value].flat())
    .filter((text) => typeof text === "string")
    .flatMap((text) => secretsIn(text).map((range) => text.slice(...range)));
}

/** The currency arguments that must be equal too, because the rule bounds an amount or the grant fixes one. */
function currencyPaths(rule: Rule, { args }: Call, same: string[]): string[] {
  const bounded = rule.conditions.flatMap(({ arg, bounds }) =>
    bounds ? arg : [],
  );
  const isNumber = ([, value]: [string, unknown]) => isDecimal(String(value));
  const pinned = same.filter((path) => argumentsAt(args, path).some(isNumber));
  return [...bounded, ...pinned]
    .flatMap((amount) => currencyArguments(args, amount))
    .map(([path]) => path);
}

/**
 * How long a rule offers these actions for. Under `targets`, one that does more than can be taken
 * back must be plain work on a listed kind of target.
 */
function longestSpan(
  { upTo, span, targets }: GrantTerms,
  actions: (Partial<AskedKind> & Pick<AskedKind, "effects">)[],
): Span | undefined {
  const spans = actions.map(({ name, target, effects, reach, deploys }) => {
    if (!targets) return { upTo, span };
    if (deploys) return undefined;
    if (effects.some((one) => NEVER_BY_TARGET.includes(one))) return undefined;
    const words = `${name} ${target?.options}`;
    if (FORCES.test(words)) return undefined;
    // To installers and scaffolders, `-f` is short for the same.
    if (effects.includes("install") && /\s-f(?:\s|$)/.test(words))
      return undefined;
    if (reach) return targets[reach];
    const goesFurther = effects.includes("ship") || effects.includes("outside");
    return goesFurther ? undefined : { upTo, span };
  });
  if (!spans.every((one) => one !== undefined)) return undefined;
  return spans.sort((a, b) => a.upTo - b.upTo)[0];
}

interface Offered {
  offer?: Offer;
  /** Given in place of an offer if the policy's `always` rules cover all of the call. */
  always?: Reason;
}

/** Call this only if the policy asks about the call, and not because of a limit. */
export function offerOf(policy: Policy, given: Call): Offered | undefined {
  const route = routeOf(policy, given);
  const { rules } = route;
  if (!rules.some(({ grant }) => grant)) return undefined;
  if (asksToLeaveSandbox(given.args.command)) return undefined;
  const call = withRisk(given, route);
  const rule = soleRule(rules, call);
  if (!rule?.grant) return undefined;
  if (rule.grant.targets && goesBeyondTarget(call)) return undefined;
  const { same: listed, calls } = rule.grant;
  const paths = [...new Set([...listed, ...currencyPaths(rule, call, listed)])];
  const asked = partsAsked(policy, rules, rule, call);
  if (!asked || !surelyFits(rule, call, [...paths, ...asked.args])) {
    return undefined;
  }
  const commands =
    asked.commands && kindsOf(asked.commands, secretsAt(call, asked.args));
  if (asked.commands && !commands) return undefined;

  // A person cannot grant what they cannot see, so a masked value rules out an offer.
  const args = maskArgs(call.args, call);
  const same = paths.length > 0 ? valuesAt(args, paths) : [];
  const around = contextOf(call, policy.effectSettings);
  const { target, reach, deploys } = toolTarget(
    { ...call, args },
    around,
    paths,
  );
  const named = Object.entries(target);
  if (!same || same.length + named.length > MAX_VALUES) return undefined;
  if (named.flat().join("").length > MAX_TARGET_LENGTH) return undefined;

  const { effects } = asked;
  const isToolAsked = !commands || effects.length > 0;
  // A commit to a protected branch has that branch's limit. A merge into it is never offered.
  const ofTool = isToolAsked
    ? [{ effects }, { effects: [], reach, deploys }]
    : [];
  const spanOf = (kinds: AskedKind[] = []) =>
    rule.grant && longestSpan(rule.grant, [...ofTool, ...kinds]);
  if (!spanOf(commands)) return undefined;
  const subject = subjectOf(maskNames(call), !isToolAsked && same.length === 0);
  const identity = {
    ...subject,
    rule: rule.grant.rule,
    same,
    target: named.length > 0 ? target : undefined,
    effects,
  };
  if (holdsMask(identity)) return undefined;

  const offer = {
    rule: rule.grant.rule,
    calls,
    kind: sha256(canonicalize(identity) as string),
    same: same.map(([path, value]): [string, string] => [
      shorten(path, MAX_VALUE_LENGTH),
      shorten(
        typeof value === "string" ? value : JSON.stringify(value),
        MAX_VALUE_LENGTH,
      ),
    ]),
    target,
    effects: effects.length > 0 ? effects : undefined,
  };
  const { always, left } = alwaysRulesFor(policy, call, offer, commands);
  if (always[0] && !left?.length) return { always: always[0].reason };
  const span = spanOf(left);
  const kinds = left?.map(
    ({ reach: _reach, deploys: _deploys, ...kind }) => kind,
  );
  return span && { offer: { ...span, ...offer, commands: kinds } };
}
