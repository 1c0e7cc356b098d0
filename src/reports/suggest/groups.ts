// Sorts recorded calls into groups that one rule could speak for.
import type { Call } from "../../calls/call.ts";
import { judge } from "../../gate/verdict/judge.ts";
import { PAUSE_RULE } from "../../holds/pauses.ts";
import type { Json } from "../../input/json.ts";
import { type Policy, type Rule, ruleListsOf } from "../../policy/policy.ts";
import type { Verdict } from "../../policy/verdict.ts";
import type { CallRow } from "../call-rows.ts";

export type Row = CallRow & Call;

/** Calls to one tool that the policy asks about for one reason, alike in all that says what they do. */
export interface Group {
  tool: string;
  verdict: Verdict;
  /** The rule that asks, unless a default does. */
  rule?: Rule;
  /** The argument that is an amount, if there is one. */
  amount?: string;
  /** The arguments that a rule for the group must name the values of. */
  pinned: string[];
  approved: Row[];
  denied: Row[];
  granted: Row[];
}

const AMOUNT = /^(amount|total|price|quantity)(_.+)?$|^cents$/i;
/** With one of these, a tool's name says little of what a call does. */
const TELLING = /^(command|cmd|sql|script|code|url|(file_?)?path|currency)$/i;

/** A number under `key`, if the call has one that a limit can add up. */
export function amountOf({ args }: Row, key: string): number | undefined {
  const value = args[key];
  const isPlain = typeof value !== "object" && /^\d+(\.\d+)?$/.test(`${value}`);
  return isPlain ? Number(value) : undefined;
}

export function valueAt({ args }: Row, path: string): Json | undefined {
  let value: Json | undefined = args;
  for (const key of path.split(".")) {
    if (typeof value !== "object" || !value || Array.isArray(value)) return;
    value = Object.hasOwn(value, key) ? value[key] : undefined;
  }
  return value;
}

/** Where a mail goes, copies included. */
export function domainsOf({ args }: Row): string[] {
  const text = JSON.stringify([args.to, args.cc, args.bcc]).toLowerCase();
  return [...new Set(text.match(/@[a-z0-9.-]+/g))].sort();
}

function answerOf(row: Row): "approved" | "denied" | "granted" | undefined {
  if (row.grant) return "granted";
  if (row.status === "denied") return "denied";
  // A yes to an edited call is no yes to the call as it came.
  if (row.edits) return undefined;
  return row.seconds_to_decide === undefined ? undefined : "approved";
}

/** Adds a call that people decided, if the policy would still ask about it and a rule could change that. */
export function addToGroups(
  groups: Map<string, Group>,
  policy: Policy,
  row: Row,
): void {
  const answer = answerOf(row);
  if (!answer || row.queued || row.rule === PAUSE_RULE) return;
  const verdict = judge(row, { policy });
  const { reason, offer } = verdict;
  if (verdict.verdict !== "ask" || reason.limit) return;
  const rule = ruleListsOf(policy)
    .flatMap(({ all }) => all)
    .find((one) => one.line === reason.line && one.reason.rule === reason.rule);

  const keys = Object.keys(row.args).sort();
  const bounded = rule?.conditions.find(({ bounds }) => bounds)?.arg;
  const amount =
    keys.find((key) => key === bounded) ?? keys.find((key) => AMOUNT.test(key));
  const read = [
    ...keys.filter((key) => TELLING.test(key)),
    ...reason.tested,
    ...(rule?.grant?.same ?? []),
  ];
  const pinned = [...new Set(read)].filter((arg) => arg !== amount);
  const likeness = pinned.map((arg) => {
    if (arg === "command" && offer?.commands) return offer.commands;
    const domains = arg === "to" ? domainsOf(row) : [];
    return domains.length > 0 ? domains : valueAt(row, arg);
  });
  const tool = row.tool.toLowerCase();
  const key = JSON.stringify([tool, reason.line, amount, pinned, likeness]);
  const group = groups.get(key) ?? {
    ...{ tool: row.tool, verdict, rule, amount, pinned },
    ...{ approved: [], denied: [], granted: [] },
  };
  groups.set(key, group);
  group[answer].push(row);
}
