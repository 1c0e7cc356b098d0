import type { Team } from "../../team/team.ts";
import { type Change, type Loosening, worstOf } from "../change.ts";
import { compareSettings, type Settings, spellList } from "../setting.ts";
import {
  looserGrant,
  looserLimits,
  looserOutcome,
  looserVerdict,
  looserVotes,
} from "./outcome.ts";
import type { Outcome, PolicyOutline, RuleOutline } from "./outline.ts";
import { type Pair, pairsOf, scopeKeyOf } from "./pairs.ts";
import { encloses, namesOf } from "./scope.ts";
import { Version } from "./version.ts";
import {
  ACTIONS,
  grantSettings,
  limitSettings,
  nameOf,
  otherSettings,
  scopeSettings,
  voteSettings,
} from "./words.ts";

const textOf = (changes: Change[]) =>
  changes.map(({ text }) => text).join("; ");
const doubted = (loosens: Loosening): Loosening => loosens && "maybe";

function defaultOf({ asksByRisk, terms }: PolicyOutline): Outcome {
  return { verdict: asksByRisk ? "ask" : "allow", limits: [], terms };
}

/** The rules of two versions of a policy, side by side. */
export class RuleComparison {
  readonly #before: PolicyOutline;
  readonly #after: PolicyOutline;
  readonly #team: Team;
  readonly #old: Version;
  readonly #new: Version;
  readonly #byFrom: Map<number, Pair>;
  readonly #byTo: Map<number, Pair>;
  readonly #rescoped: Set<Pair>;

  constructor(before: PolicyOutline, after: PolicyOutline, team: Team) {
    this.#before = before;
    this.#after = after;
    this.#team = team;
    this.#old = new Version(before);
    this.#new = new Version(after);
    const pairs = pairsOf(before.rules, after.rules);
    this.#byFrom = new Map(pairs.map((pair) => [pair.from, pair]));
    this.#byTo = new Map(pairs.map((pair) => [pair.to, pair]));
    this.#rescoped = new Set(
      pairs.filter((pair) => {
        const [was, is] = this.#rulesOf(pair);
        return scopeKeyOf(was) !== scopeKeyOf(is);
      }),
    );
  }

  changes(): Change[] {
    const present = this.#after.rules.flatMap((rule, to) => {
      const pair = this.#byTo.get(to);
      if (!pair) return this.#whole("added", rule, this.#gain(to));
      return this.#edits(pair).map(({ text, loosens }) => ({
        text: `${nameOf(rule)} (line ${rule.line}): ${text}`,
        loosens,
      }));
    });
    const gone = this.#before.rules.flatMap((rule, from) =>
      this.#byFrom.has(from)
        ? []
        : this.#whole("removed", rule, this.#loss(from)),
    );
    return present.concat(gone);
  }

  #rulesOf({ from, to }: Pair) {
    const rules = [this.#before.rules[from], this.#after.rules[to]];
    return rules as [was: RuleOutline, is: RuleOutline];
  }

  #whole(deed: "added" | "removed", rule: RuleOutline, loosens: Loosening) {
    const isAdded = deed === "added";
    const { terms } = isAdded ? this.#after : this.#before;
    const settingsOf = (one: RuleOutline) => [
      ...limitSettings(one),
      ...voteSettings(one),
      ...grantSettings(one),
      ...otherSettings(one, true),
    ];
    const bare = { ...rule, limits: [], terms, grant: undefined };
    const usual = new Map(settingsOf(bare));
    const stated = settingsOf(rule)
      .filter(([name, { items }]) => `${items}` !== `${usual.get(name)?.items}`)
      .map(([name, { items }]) => `; ${name}: ${spellList(items)}`);
    const place = `${isAdded ? "" : "was "}line ${rule.line}`;
    const text = `${deed} ${nameOf(rule)} (${place})${stated.join("")}`;
    return [{ text, loosens }];
  }

  #edits(pair: Pair): Change[] {
    const [was, is] = this.#rulesOf(pair);
    const compare = (settingsOf: (rule: RuleOutline) => Settings) =>
      compareSettings(settingsOf(was), settingsOf(is));
    // Settings that are judged together are told together.
    const asOne = (changes: Change[], judge: () => Loosening) =>
      changes.length > 0 ? [{ text: textOf(changes), loosens: judge() }] : [];
    const isAlike = was.verdict === is.verdict;
    const action = `action: ${ACTIONS[was.verdict]} → ${ACTIONS[is.verdict]}`;
    const followsFile =
      was.terms.ttl === this.#before.terms.ttl &&
      is.terms.ttl === this.#after.terms.ttl;
    const terms = [
      ...asOne(compare(limitSettings), () => looserLimits(was, is)),
      ...asOne(compare(voteSettings), () =>
        looserVotes(was.terms, is.terms, this.#team),
      ),
      ...asOne(compare(grantSettings), () => looserGrant(was, is)),
      ...compare((rule) => otherSettings(rule, !followsFile)),
    ];
    const whole = asOne([{ text: action }, ...terms], () =>
      looserVerdict(was, is),
    );
    const scope = this.#rescoped.has(pair) ? compare(scopeSettings) : [];
    return [...(isAlike ? terms : whole), ...this.#shift(pair, scope)];
  }

  /** What comes of a rule being for other calls, or in another place. */
  #shift(pair: Pair, scope: Change[]): Change[] {
    const [was, is] = this.#rulesOf(pair);
    const { from, to, hasMoved } = pair;
    // The calls past a limit went on to the rules below, which may be stricter than an ask.
    const takesExcess = was.limits.length > 0 && is.verdict === "ask";
    if (!hasMoved && !takesExcess && !this.#rescoped.has(pair)) return [];
    const [isNoWider, isNoNarrower] = [encloses(was, is), encloses(is, was)];
    const traded = worstOf([
      hasMoved || takesExcess || !isNoWider ? this.#gain(to) : undefined,
      hasMoved || !isNoNarrower ? this.#loss(from) : undefined,
    ]);
    const refills =
      was.limits.length > 0 &&
      is.limits.length > 0 &&
      `${namesOf(was).tools}`.toLowerCase() !==
        `${namesOf(is).tools}`.toLowerCase();
    const parts = [
      ...scope,
      ...(hasMoved ? [{ text: this.#sayMove(pair) }] : []),
      ...(refills ? [{ text: "its limit starts from nothing" }] : []),
    ];
    const isPlain = isNoWider || isNoNarrower;
    const loosens = worstOf([
      isPlain ? traded : doubted(traded),
      refills ? "maybe" : undefined,
    ]);
    if (parts.length === 0 && takesExcess) {
      const text = "it now also asks about the calls past its old limit";
      return loosens ? [{ text, loosens }] : [];
    }
    return [{ text: textOf(parts) || "its conditions changed", loosens }];
  }

  #sayMove({ from, to }: Pair): string {
    const next = this.#byTo.get(to + 1);
    const isUp = next ? next.from < from : false;
    const neighbour = this.#after.rules[isUp ? to + 1 : to - 1];
    if (!neighbour) return "moved to the top";
    return `moved ${isUp ? "above" : "below"} ${nameOf(neighbour)}`;
  }

  /** Whether two rules can trade no calls: they are one rule, or `other` comes first and keeps what it had. */
  #isSettled(own: Pair | undefined, other: Pair | undefined, isFirst: boolean) {
    if (!other) return false;
    if (other === own) return true;
    const hasSwapped = own && other.from < own.from !== other.to < own.to;
    return isFirst && !(hasSwapped && this.#rescoped.has(other));
  }

  /** How the calls fare that a new rule takes from the old policy. */
  #gain(to: number): Loosening {
    const rule = this.#after.rules[to] as RuleOutline;
    if (rule.verdict === "block") return undefined;
    const judge = (was: Outcome) => looserOutcome(was, rule, this.#team);
    return this.#old.trace({
      rule,
      judge,
      byDefault: judge(defaultOf(this.#before)),
      isSettled: (from) => {
        const other = this.#byFrom.get(from);
        const isFirst = (other?.to ?? Infinity) < to;
        return this.#isSettled(this.#byTo.get(to), other, isFirst);
      },
    });
  }

  /** How the calls fare that an old rule leaves to the new policy. */
  #loss(from: number): Loosening {
    const rule = this.#before.rules[from] as RuleOutline;
    if (rule.verdict === "allow" && rule.limits.length === 0) return undefined;
    const judge = (is: Outcome) => looserOutcome(rule, is, this.#team);
    // Under `risk`, those of them that are reads run.
    const ifRead = rule.verdict === "ask" ? "maybe" : undefined;
    return this.#new.trace({
      rule,
      judge,
      byDefault: judge(defaultOf(this.#after)) ?? ifRead,
      isSettled: (to) => {
        const other = this.#byTo.get(to);
        const isFirst = (other?.from ?? Infinity) < from;
        return this.#isSettled(this.#byFrom.get(from), other, isFirst);
      },
    });
  }
}
