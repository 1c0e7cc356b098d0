// Whether a call that is asked could run under a grant, and under which kind.
import canonicalize from "canonicalize";
import { argumentsAt, valuesAt } from "../../calls/arguments-at.ts";
import type { Call } from "../../calls/call.ts";
import { maskArgs, maskNames } from "../../calls/masking.ts";
import { currencyArguments } from "../../calls/money.ts";
import { kindsOf } from "../../grants/commands.ts";
import type { Offer } from "../../holds/offer.ts";
import { judgeRule } from "../../policy/evaluate.ts";
import { NO, UNREADABLE, YES } from "../../policy/match/answer.ts";
import type { Policy, Rule } from "../../policy/policy.ts";
import { routeOf, withRisk } from "../../policy/route.ts";
import { secretsIn } from "../../secrets/find.ts";
import { holdsMask } from "../../secrets/mask.ts";
import { isDecimal } from "../../text/decimal.ts";
import { sha256 } from "../../text/hash.ts";
import { shorten } from "../../text/shorten.ts";
import { partsAsked } from "./parts-asked.ts";

const LONGEST_VALUE = 200;
const MOST_VALUES = 20;

const namesTools = ({ tools }: Rule) =>
  tools.regexes.length === 0 && tools.globs.every((glob) => glob.isExact);

/** A rule for whatever is left, to which the one above is an exception. It singles out no call. */
function isFallback(lower: Rule, upper: Rule): boolean {
  const isNarrower = namesTools(lower) && !namesTools(upper);
  return lower.conditions.length + lower.callers.length === 0 && !isNarrower;
}

/** The one rule that holds the call, if no other would ask about it or block it. */
function soleRule(rules: Rule[], call: Call): Rule | undefined {
  const [first, ...lower] = rules.filter((one) => judgeRule(one, call) !== NO);
  if (!first) return undefined;
  const objects = (one: Rule) =>
    one.verdict !== "allow" && !isFallback(one, first);
  return lower.some(objects) ? undefined : first;
}

/** Doubt is harmless only about an argument that the grant itself pins down. */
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

/** An amount that the rule bounds, or that the grant pins, means something else in another currency. */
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

/** For a call that the policy asks about, and not because of a limit. */
export function offerOf(policy: Policy, given: Call): Offer | undefined {
  const route = routeOf(policy, given);
  const { rules } = route;
  if (!rules.some(({ grant }) => grant)) return undefined;
  const call = withRisk(given, route);
  const rule = soleRule(rules, call);
  if (!rule?.grant) return undefined;
  const { same: listed, ...terms } = rule.grant;
  const paths = [...new Set([...listed, ...currencyPaths(rule, call, listed)])];
  const asked = partsAsked(policy, rules, rule, call);
  if (!asked || !surelyFits(rule, call, [...paths, ...asked.args])) {
    return undefined;
  }
  const commands =
    asked.commands && kindsOf(asked.commands, secretsAt(call, asked.args));
  if (asked.commands && !commands) return undefined;

  // What a person cannot see, they cannot grant.
  const same =
    paths.length > 0 ? valuesAt(maskArgs(call.args, call), paths) : [];
  if (!same || same.length > MOST_VALUES) return undefined;
  const { agent, requester, account, connector, action, workspace } =
    maskNames(call);
  const names = { agent, requester, account, connector, action };
  const { effects } = asked;
  const root = workspace?.root;
  const likeness = { ...names, root, rule: terms.rule, same, effects };
  if (holdsMask(likeness)) return undefined;

  return {
    ...terms,
    kind: sha256(canonicalize(likeness) as string),
    same: same.map(([path, value]) => [
      shorten(path, LONGEST_VALUE),
      shorten(
        typeof value === "string" ? value : JSON.stringify(value),
        LONGEST_VALUE,
      ),
    ]),
    commands,
    effects: effects.length > 0 ? effects : undefined,
  };
}
