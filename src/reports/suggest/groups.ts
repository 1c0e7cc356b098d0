// Sorts decided calls into groups, each of which one new rule could cover.
import type { Call } from "../../calls/call.ts";
import { valueAt } from "../../calls/edit.ts";
import { judge } from "../../gate/verdict/judge.ts";
import { PAUSE_RULE } from "../../holds/pauses.ts";
import { allRules, type Policy, type Rule } from "../../policy/policy.ts";
import type { Verdict } from "../../policy/verdict.ts";
import { type CallRow, decisionOf } from "../call-rows.ts";

/** A row that has its arguments, so that it can be judged as a call. */
export type Row = CallRow & Call;

/** Calls to one tool that the same rule asks about, with equal values in the arguments that say what they do. */
export interface Group {
  tool: string;
  verdict: Verdict;
  /** The rule that asks. Absent if a default asks. */
  rule?: Rule;
  /** The argument that is an amount, if there is one. */
  amount?: string;
  /** The arguments whose values a new rule must list. */
  pinned: string[];
  approved: Row[];
  denied: Row[];
  granted: Row[];
}

const AMOUNT = /^(amount|total|price|quantity)(_.+)?$|^cents$/i;
/** These arguments say more about what a call does than the tool's name. */
const DEFINING_ARGUMENT =
  /^(command|cmd|sql|script|code|url|(file_?)?path|currency)$/i;

/** The argument `key` as a number, if it is one that a limit can add up. */
export function amountOf({ args }: Row, key: string): number | undefined {
  const value = args[key];
  const isPlain = typeof value !== "object" && /^\d+(\.\d+)?$/.test(`${value}`);
  return isPlain ? Number(value) : undefined;
}

/** The domains that a mail goes to, including those of cc and bcc. */
export function domainsOf({ args }: Row): string[] {
  const text = JSON.stringify([args.to, args.cc, args.bcc]).toLowerCase();
  return [...new Set(text.match(/@[a-z0-9.-]+/g))].sort();
}

/** Adds a decided call to its group, if the policy would still ask about it and a new rule could change that. */
export function addToGroups(
  groups: Map<string, Group>,
  policy: Policy,
  row: Row,
): void {
  const decision = decisionOf(row);
  const mustAsk = row.queued && !row.accepts_allow;
  if (!decision || mustAsk || row.rule === PAUSE_RULE) return;
  // The approval of an edited call does not approve the call as the agent sent it.
  if (decision === "approved" && row.edits) return;
  const verdict = judge(row, { policy });
  const { reason, offer } = verdict;
  if (verdict.verdict !== "ask" || reason.limit) return;
  const rule = allRules(policy).find(
    (one) => one.line === reason.line && one.reason.rule === reason.rule,
  );

  const keys = Object.keys(row.args).sort();
  const bounded = rule?.conditions.find(({ bounds }) => bounds)?.arg;
  const amount =
    keys.find((key) => key === bounded) ?? keys.find((key) => AMOUNT.test(key));
  const read = [
    ...keys.filter((key) => DEFINING_ARGUMENT.test(key)),
    ...reason.tested,
    ...(rule?.grant?.same ?? []),
  ];
  const pinned = [...new Set(read)].filter((arg) => arg !== amount);
  const values = pinned.map((arg) => {
    if (arg === "command" && offer?.commands) return offer.commands;
    const domains = arg === "to" ? domainsOf(row) : [];
    return domains.length > 0 ? domains : valueAt(row.args, arg);
  });
  const tool = row.tool.toLowerCase();
  const key = JSON.stringify([tool, reason.line, amount, pinned, values]);
  const group: Group = groups.get(key) ?? {
    tool: row.tool,
    verdict,
    rule,
    amount,
    pinned,
    approved: [],
    denied: [],
    granted: [],
  };
  groups.set(key, group);
  group[decision].push(row);
}
