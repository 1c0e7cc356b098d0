// Judging a queued call again, when all that is left of it is a masked copy.
import { isDeepStrictEqual } from "node:util";
import type { Call } from "../../calls/call.ts";
import { maskArgs, maskNames } from "../../calls/masking.ts";
import type { StoredVerdict } from "../../holds/hold.ts";
import { evaluate } from "../../policy/evaluate.ts";
import { type Answer, NO, YES } from "../../policy/match/answer.ts";
import {
  type Condition,
  readsLost,
  testCondition,
} from "../../policy/match/condition.ts";
import type { Policy } from "../../policy/policy.ts";
import { routeOf, withRisk } from "../../policy/route.ts";
import type { Reason, Terms, Verdict } from "../../policy/verdict.ts";
import { holdsMask } from "../../secrets/mask.ts";
import { headcountOf, peopleNamed, type Team } from "../../team/team.ts";
import { shortHash } from "../../text/hash.ts";

type Answers = NonNullable<StoredVerdict["maskedAnswers"]>;

/** Each condition whose answer is unknown doubles the verdicts to try. */
const MAX_UNKNOWN = 8;

/** The same wherever the condition stands in the file. */
function idOf(condition: Condition) {
  const { arg, negate, patterns, bounds, kinds, copies, traits } = condition;
  const id: unknown[] = [arg, negate, patterns, bounds, kinds, copies];
  if (traits) id.push(traits.key, traits.listed.toSorted(), traits.knowledge);
  return shortHash(JSON.stringify(id));
}

/** What the real arguments answer to the conditions that their masked copy cannot. */
export function maskedAnswersOf(policy: Policy, call: Call) {
  const { workspace } = maskNames(call);
  const masked = { ...call, args: maskArgs(call.args, call), workspace };
  if (isDeepStrictEqual(masked.args, call.args) && !holdsMask(workspace)) {
    return undefined;
  }
  const route = routeOf(policy, call);
  const real = withRisk(call, route);
  const entries = route.rules
    .flatMap((rule) => rule.conditions)
    .filter((one) => readsLost(one, masked))
    .map((one): [string, Answer] => [idOf(one), testCondition(one, real)]);
  return Object.fromEntries(entries);
}

/** A hold that kept no answers still shows that the conditions of its own rule were met. */
function answersOf(policy: Policy, call: Call, ruling: StoredVerdict): Answers {
  if (ruling.maskedAnswers) return ruling.maskedAnswers;
  const own = routeOf(policy, call).rules.find(
    (rule) => rule.reason.rule === ruling.reason.rule,
  );
  return Object.fromEntries(
    (own?.conditions ?? []).map((condition) => [idOf(condition), YES]),
  );
}

/** Every verdict that the real call could get. Undefined when there are too many to try. */
function possibleVerdicts(
  policy: Policy,
  call: Call,
  known: Answers,
  heldFor: Reason,
) {
  const verdicts: Verdict[] = [];
  let isBlind = holdsMask([call.connector, call.action]);
  const excessOf = () => (heldFor.limit ? heldFor.why : undefined);
  const guesses = [known];
  for (const guess of guesses) {
    if (guesses.length > 2 ** MAX_UNKNOWN) return undefined;
    const verdict = evaluate(
      policy,
      call,
      undefined,
      (condition, masked) => {
        if (!readsLost(condition, masked))
          return testCondition(condition, masked);
        isBlind = true;
        const id = idOf(condition);
        if (guess[id] === undefined) guesses.push({ ...guess, [id]: YES });
        guess[id] ??= NO;
        return guess[id];
      },
      excessOf,
    );
    verdicts.push(verdict);
  }
  return { verdicts, isBlind };
}

function namesIn({ approvers }: Terms, { requester }: Call, team: Team) {
  const isMember = requester !== undefined && team.people.has(requester);
  return approvers ?? (isMember ? ["managers", requester] : ["managers"]);
}

/** The approvers of each whom the other has too. Groups stay names, so leaving one still counts. */
function commonApprovers(a: Terms, b: Terms, call: Call, team: Team) {
  if (isDeepStrictEqual(a.approvers, b.approvers)) return a.approvers;
  const within = (own: Terms, other: Terms) => {
    const allowed = peopleNamed(team, namesIn(other, call, team));
    return namesIn(own, call, team).flatMap((name) => {
      if (team.chatGroups.has(name))
        return other.approvers?.includes(name) ? [name] : [];
      const people = peopleNamed(team, [name]);
      const shared = people.filter((person) => allowed.includes(person));
      return shared.length > 0 && shared.length === people.length
        ? [name]
        : shared;
    });
  };
  return [...new Set([...within(a, b), ...within(b, a)])];
}

function stricterOf(old: Terms, next: Terms, call: Call, team: Team): Terms {
  const isSameEscalation = isDeepStrictEqual(old.escalate, next.escalate);
  return {
    ...old,
    approvers: commonApprovers(old, next, call, team),
    quorum: Math.max(old.quorum, next.quorum),
    selfApprove: old.selfApprove && next.selfApprove,
    collectWithin: Math.min(old.collectWithin, next.collectWithin),
    escalate: isSameEscalation ? old.escalate : undefined,
  };
}

/** A verdict that meets both the ruling so far and whatever `policy` could say of the real call. */
export function tighten(
  ruling: StoredVerdict,
  call: Call,
  { policy, team }: { policy: Policy; team: Team },
): Verdict {
  const { risk, reason } = ruling;
  const why =
    "the policy changed, and this call's masked arguments cannot be checked against it. Send it again";
  const refused: Verdict = {
    verdict: "block",
    risk,
    reason: { file: policy.file, rule: "policy changed", why, tested: [] },
    terms: ruling.terms,
  };
  const known = { ...answersOf(policy, call, ruling) };
  const possible = possibleVerdicts(policy, call, known, reason);
  if (!possible) return refused;
  const { verdicts, isBlind } = possible;
  const block = verdicts.find(({ verdict }) => verdict === "block");
  if (block) return verdicts.length === 1 ? block : refused;

  const asks = verdicts.filter(({ verdict }) => verdict === "ask");
  const terms = asks.reduce(
    (sofar, ask) => stricterOf(sofar, ask.terms, call, team),
    ruling.terms,
  );
  const size = (of: Terms) => headcountOf(team, namesIn(of, call, team));
  const isStranded =
    size(terms) < terms.quorum &&
    asks.some((ask) => size(ask.terms) > size(terms));
  if (!isStranded) return { verdict: "ask", risk, reason, terms };
  // Where no rule read a masked value, the policy's choice of people is the one for the real call.
  const [only] = asks;
  if (isBlind || !only) return refused;
  return { ...only, terms: { ...terms, approvers: only.terms.approvers } };
}
