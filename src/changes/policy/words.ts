// Puts a rule into words: its name, and its parts as named settings that can be compared.

import { toolsOf } from "../../policy/compare/rules.ts";
import { DEFAULT_CURRENCY, nameOfLimit } from "../../policy/limit.ts";
import { ruleName, type Terms } from "../../policy/verdict.ts";
import { shorten } from "../../text/shorten.ts";
import {
  exactTime,
  plain,
  type Settings,
  spellList,
  time,
} from "../setting.ts";
import type { ConditionOutline, RuleOutline } from "./outline.ts";

export const ACTIONS = {
  allow: "always_run",
  ask: "require_approval",
  block: "block",
};

export function nameOf(rule: RuleOutline): string {
  const { prefix, match, callers, conditions, set, setting } = rule;
  const whose = callers.map(({ field, patterns }) => ({
    label: `the ${field} is ${spellList(patterns)}`,
  }));
  const tools = ruleName(prefix, match, [...whose, ...conditions]);
  const name = setting ?? `${ACTIONS[rule.verdict]} for ${tools}`;
  return shorten(name, 200) + (set ? ` in the set ${set}` : "");
}

function conditionSettings(
  condition: ConditionOutline,
  subject: string,
): Settings {
  const { bounds, label, traits, patterns, negate, kinds } = condition;
  if (bounds) return [[`the bound on ${subject}`, plain(label)]];
  const name = `${traits?.key ?? "match"} for ${subject}${negate ? ", negated" : ""}`;
  return [
    [
      name,
      {
        items: traits?.listed ?? patterns,
        hasPatterns: !kinds.includes("path"),
      },
    ],
    [
      `${subject} is read as`,
      plain(kinds.join(" and ").replace(/^plain$/, "") || undefined),
    ],
  ];
}

export function scopeSettings(rule: RuleOutline): Settings {
  const counts = new Map<string, number>();
  const conditions = rule.conditions.flatMap((condition) => {
    const count = (counts.get(condition.arg) ?? 0) + 1;
    counts.set(condition.arg, count);
    const subject = condition.arg || "the call";
    return conditionSettings(
      condition,
      count > 1 ? `${subject} (${count})` : subject,
    );
  });
  return [
    ["match", { items: toolsOf(rule), hasPatterns: true }],
    ...rule.callers.map(({ field, patterns }): Settings[number] => [
      field === "sandboxed" ? field : `${field}s`,
      { items: patterns, unset: { items: ["any"] } },
    ]),
    ...conditions,
  ];
}

export function limitSettings({ limits }: RuleOutline): Settings {
  const items = limits.map((limit) => {
    const name = nameOfLimit({ ...limit, line: 0, span: exactTime(limit.per) });
    const { currency = DEFAULT_CURRENCY } = limit;
    return currency === DEFAULT_CURRENCY ? name : `${name}, in ${currency}`;
  });
  return [["limit", { items }]];
}

export function voteSettings({ terms }: RuleOutline): Settings {
  const { approvers, quorum, selfApprove, escalate } = terms;
  const usual = { items: ["the managers and the requester"] };
  return [
    ["approvers", approvers ? { items: approvers } : usual],
    ["quorum", plain(quorum)],
    ["self_approve", plain(String(selfApprove))],
    ["escalate.to", { items: escalate?.to ?? [] }],
    ["escalate.after", plain(escalate && exactTime(escalate.after))],
  ];
}

export function grantSettings({ grant }: RuleOutline): Settings {
  const listed = Object.entries(grant?.targets ?? {}).map(
    ([kind, { upTo }]) => `${kind} for ${exactTime(upTo)}`,
  );
  const targets = grant?.targets && (listed.length > 0 ? listed : ["no kind"]);
  return [
    ["grant.up_to", plain(grant && exactTime(grant.upTo))],
    ["grant.calls", plain(grant?.calls)],
    ["grant.same", { items: grant?.same ?? [] }],
    ["grant.targets", { items: targets ?? [] }],
  ];
}

/** Unlike the groups above, each of these is judged alone. */
export function otherSettings(rule: RuleOutline, withTtl: boolean): Settings {
  const { ttl, editable = [], channel, severity } = rule.terms;
  return [
    ["ttl", withTtl ? time(ttl) : plain(undefined)],
    ["editable", { items: editable, gain: "maybe" }],
    ["channel", plain(channel)],
    ["severity", plain(severity)],
    ["description", plain(rule.description)],
  ];
}

/** What a rule sets beyond the file's defaults, such as `quorum: 2`. */
export function statedSettings(rule: RuleOutline, defaults: Terms): string[] {
  const settingsOf = (one: RuleOutline) => [
    ...limitSettings(one),
    ...voteSettings(one),
    ...grantSettings(one),
    ...otherSettings(one, true),
  ];
  const bare = { ...rule, limits: [], terms: defaults, grant: undefined };
  const usual = new Map(settingsOf(bare));
  return settingsOf(rule)
    .filter(([name, { items }]) => `${items}` !== `${usual.get(name)?.items}`)
    .map(([name, { items }]) => `${name}: ${spellList(items)}`);
}
