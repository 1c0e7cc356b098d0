// A rule, and the parts of it that changed, as people read them.
import { ruleName } from "../../policy/file/rule.ts";
import { DEFAULT_CURRENCY, nameOfLimit } from "../../policy/limit.ts";
import { shorten } from "../../text/shorten.ts";
import {
  exactTime,
  plain,
  type Settings,
  spellList,
  time,
} from "../setting.ts";
import type { RuleOutline, TestOutline } from "./outline.ts";
import { namesOf } from "./scope.ts";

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

function testSettings(test: TestOutline, subject: string): Settings {
  const { bounds, label, traits, patterns, negate, kinds } = test;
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
  const tests = rule.conditions.flatMap((test) => {
    const count = (counts.get(test.arg) ?? 0) + 1;
    counts.set(test.arg, count);
    const subject = test.arg || "the call";
    return testSettings(test, count > 1 ? `${subject} (${count})` : subject);
  });
  return [
    ["match", { items: namesOf(rule).tools, hasPatterns: true }],
    ...rule.callers.map(({ field, patterns }): Settings[number] => [
      `${field}s`,
      { items: patterns, unset: { items: ["any"] } },
    ]),
    ...tests,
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
  return [
    ["grant.up_to", plain(grant && exactTime(grant.upTo))],
    ["grant.calls", plain(grant?.calls)],
    ["grant.same", { items: grant?.same ?? [] }],
  ];
}

/** Those that each say for themselves whether they loosen. */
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
