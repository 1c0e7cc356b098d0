// Lists what an edit of the policy changed, and says of each change whether it loosens.
import { toolsOf } from "../../policy/compare/rules.ts";
import type { Team } from "../../team/team.ts";
import { type Change, type Loosening, worstOf } from "../change.ts";
import { compareSettings, type Settings } from "../setting.ts";
import {
  looserGrant,
  looserIfUnread,
  looserLimits,
  looserVerdict,
  looserVotes,
} from "./outcome.ts";
import type { PolicyOutline, RuleOutline } from "./outline.ts";
import { type Pair, pairsOf } from "./pairs.ts";
import { scopeJudge } from "./scope-judge.ts";
import {
  ACTIONS,
  grantSettings,
  limitSettings,
  nameOf,
  otherSettings,
  scopeSettings,
  statedSettings,
  voteSettings,
} from "./words.ts";

interface Edit {
  before: PolicyOutline;
  after: PolicyOutline;
  /** Says who is behind the names of approvers. */
  team: Team;
}

type AssignedSet = PolicyOutline["assigned"][number][1] | undefined;

function setsWith(
  { rules }: PolicyOutline,
  test: (rule: RuleOutline) => boolean,
) {
  return new Set(rules.filter(test).map(({ set }) => set));
}

/** An agent that is assigned a set which is missing is blocked there. */
function assignedSetChanges({ before, after }: Edit): Change[] {
  const restricting = setsWith(
    before,
    ({ verdict, limits }) => verdict !== "allow" || limits.length > 0,
  );
  const notBlocking = setsWith(after, ({ verdict }) => verdict !== "block");
  const allowing = setsWith(after, ({ verdict }) => verdict === "allow");
  const judge = (was: AssignedSet, is: AssignedSet): Loosening => {
    if (is?.isMissing) return undefined;
    if (was?.isMissing || (is && !was && allowing.has(is.name))) return "yes";
    const isDoubtful =
      (was && restricting.has(was.name)) || (is && notBlocking.has(is.name));
    return isDoubtful ? "maybe" : undefined;
  };
  const spell = (set: AssignedSet) =>
    set ? `${set.name}${set.isMissing ? ", which is missing" : ""}` : "none";
  const [old, fresh] = [new Map(before.assigned), new Map(after.assigned)];
  return [...new Set([...fresh.keys(), ...old.keys()])].flatMap((name) => {
    const [was, is] = [old.get(name), fresh.get(name)];
    if (spell(was) === spell(is)) return [];
    const text = `${name}: ${spell(was)} → ${spell(is)}`;
    return { text, loosens: judge(was, is) };
  });
}

const textsOf = (changes: Change[]) => changes.map(({ text }) => text);

/** Several texts that are judged together become one change. */
function asOneChange(texts: string[], loosens: Loosening): Change[] {
  return texts.length > 0 ? [{ text: texts.join("; "), loosens }] : [];
}

/** Changes to what becomes of a rule's calls. */
function outcomeChanges({ was, is }: Pair, edit: Edit): Change[] {
  const compare = (settingsOf: (rule: RuleOutline) => Settings) =>
    compareSettings(settingsOf(was), settingsOf(is));
  // A change of `approvals.ttl` is listed once, and not again for each rule that inherits it.
  const hasOwnTtl =
    was.terms.ttl !== edit.before.terms.ttl ||
    is.terms.ttl !== edit.after.terms.ttl;
  const votes = looserVotes(was.terms, is.terms, edit.team);
  const changes = [
    ...asOneChange(textsOf(compare(limitSettings)), looserLimits(was, is)),
    ...asOneChange(textsOf(compare(voteSettings)), votes),
    ...asOneChange(textsOf(compare(grantSettings)), looserGrant(was, is)),
    ...compare((rule) => otherSettings(rule, hasOwnTtl)),
  ];
  if (was.verdict === is.verdict) return changes;
  const action = `action: ${ACTIONS[was.verdict]} → ${ACTIONS[is.verdict]}`;
  const loosens = looserVerdict(was, is) ?? looserIfUnread(was, is);
  return asOneChange([action, ...textsOf(changes)], loosens);
}

/** Changes to which calls a rule gets. */
function scopeChanges(
  pair: Pair,
  { after }: Edit,
  judge: (pair: Pair) => Loosening,
): Change[] {
  const { was, is, to } = pair;
  const texts: string[] = [];
  if (pair.hasNewScope) {
    const changes = compareSettings(scopeSettings(was), scopeSettings(is));
    texts.push(textsOf(changes).join("; ") || "its conditions changed");
  }
  if (pair.hasMoved) {
    const above = after.rules[to - 1];
    texts.push(above ? `moved below ${nameOf(above)}` : "moved to the top");
  }
  // The calls past a limit went on to the rules below, which may be stricter than an ask.
  if (was.limits.length > 0 && is.verdict === "ask") {
    texts.push("it now also asks about the calls past its old limit");
  }
  if (texts.length === 0) return [];
  // A limit's usage is stored under the names of the rule's tools, so changing those resets it.
  const resetsLimit =
    was.limits.length > 0 &&
    is.limits.length > 0 &&
    `${toolsOf(was)}`.toLowerCase() !== `${toolsOf(is)}`.toLowerCase();
  if (!resetsLimit) return asOneChange(texts, judge(pair));
  texts.push("its limit starts from nothing");
  return asOneChange(texts, worstOf([judge(pair), "maybe"]));
}

function ruleChanges(edit: Edit): Change[] {
  const { before, after, team } = edit;
  const pairs = pairsOf(before.rules, after.rules);
  const judge = scopeJudge(before, after, pairs, team);
  const byNewRule = new Map(pairs.map((pair) => [pair.is, pair]));
  const kept = new Set(pairs.map(({ was }) => was));

  const addedOrEdited = after.rules.flatMap((rule, index) => {
    const name = `${nameOf(rule)} (line ${rule.line})`;
    const pair = byNewRule.get(rule);
    if (!pair) {
      const texts = [`added ${name}`, ...statedSettings(rule, after.terms)];
      return asOneChange(texts, judge.added(rule, index));
    }
    return outcomeChanges(pair, edit)
      .concat(scopeChanges(pair, edit, judge.edited))
      .map(({ text, loosens }) => ({ text: `${name}: ${text}`, loosens }));
  });
  const removed = before.rules.flatMap((rule, index) => {
    if (kept.has(rule)) return [];
    const name = `${nameOf(rule)} (was line ${rule.line})`;
    const texts = [`removed ${name}`, ...statedSettings(rule, before.terms)];
    return asOneChange(texts, judge.removed(rule, index));
  });
  return addedOrEdited.concat(removed);
}

export function comparePolicies(
  before: PolicyOutline,
  after: PolicyOutline,
  team: Team,
): Change[] {
  return [
    ...compareSettings(before.settings, after.settings),
    ...assignedSetChanges({ before, after, team }),
    ...ruleChanges({ before, after, team }),
  ];
}
