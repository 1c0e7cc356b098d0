// Suggests rules from what people decided, and tests each one against the whole log before proposing it.
import { Document, isCollection, isScalar, isSeq, visit } from "yaml";
import { fits } from "../../gate/verdict/explain.ts";
import { readsLostArgument } from "../../gate/verdict/rejudge.ts";
import { Simulation } from "../../gate/verdict/simulation.ts";
import type { JsonObject } from "../../input/json.ts";
import { parsePolicy } from "../../policy/file/load.ts";
import { RuleList } from "../../policy/match/rule-list.ts";
import { allRules, type Policy, type Rule } from "../../policy/policy.ts";
import { routeOf } from "../../policy/route.ts";
import { placeOf } from "../../policy/verdict.ts";
import { Refusal } from "../../refusal.ts";
import { type CallRow, decisionOf } from "../call-rows.ts";
import { type ChangeCounts, noChanges, replay } from "../replay.ts";
import { type Draft, draftFor, evidenceOf } from "./drafts.ts";
import { addToGroups, type Group, type Row } from "./groups.ts";

export interface Suggestion {
  kind: Draft["kind"];
  tool: string;
  /** An item for the list `policies`. */
  yaml: string;
  /** The line to paste it above, or null for the end of `policies`. */
  above_line: number | null;
  evidence: ReturnType<typeof evidenceOf>;
  /** What a replay of this tool's calls says, with the rule in its place. */
  replay: ChangeCounts;
}

export interface Suggestions {
  file: string;
  calls: number;
  suggestions: Suggestion[];
  never_fit: { rule: string; place: string; verdict: Rule["verdict"] }[];
}

/** The log's calls, oldest first. */
export interface History {
  /** The calls that pass the user's filters. */
  chosen(): AsyncIterable<CallRow>;
  /** Every call, because a denial counts against a rule however old it is. */
  all(): AsyncIterable<CallRow>;
  isChosen(row: CallRow): boolean;
}

/** A drafted rule, and a simulation of the policy with that rule added. */
interface Candidate {
  rule: Rule;
  simulation: Simulation;
  suggestion: Suggestion;
}

const callOf = (row: CallRow): Row => ({ ...row, args: row.args ?? {} });

/** Formats a rule like those of the shipped policies, with one line for each condition and limit. */
function yamlOf(rule: JsonObject): string {
  const document = new Document([rule], { aliasDuplicateObjects: false });
  visit(document, (_key, node, path) => {
    if (!isCollection(node)) return;
    node.flow = path.length > 4 || (isSeq(node) && node.items.every(isScalar));
  });
  return document.toString({ lineWidth: 0 });
}

function parseRule(yaml: string, file: string): Rule | undefined {
  try {
    return parsePolicy(`policies:\n${yaml}`, file).rules.all[0];
  } catch (error) {
    // An agent may have given an argument a name that a rule cannot express.
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** Inserts the draft just above the rule that asks today, so that every earlier rule still comes first. */
function candidateOf(policy: Policy, draft: Draft): Candidate | undefined {
  const { kind, group, rows } = draft;
  const { all } = policy.rules;
  const yaml = yamlOf(draft.rule);
  const rule = parseRule(yaml, policy.file);
  const above = all.find((one) => one === group.rule);
  const { rules } = routeOf(policy, rows[0] as Row);
  // Even the last rule of `policies` comes before a connector's own rules, and must not overrule them.
  const overtaken = above
    ? []
    : rules
        .slice(0, group.rule && rules.indexOf(group.rule))
        .filter((one) => !all.includes(one));
  if (!rule || overtaken.some(({ verdict }) => verdict !== rule.verdict))
    return undefined;
  const list = all.toSpliced(above ? all.indexOf(above) : all.length, 0, rule);
  const suggestion = {
    kind,
    tool: group.tool,
    yaml,
    above_line: above?.line ?? null,
    evidence: evidenceOf(draft),
    replay: noChanges(),
  };
  const simulation = new Simulation({ ...policy, rules: new RuleList(list) });
  return { rule, simulation, suggestion };
}

function mayFit(policy: Policy, rule: Rule, row: CallRow): boolean {
  return readsLostArgument(rule, row) || fits(policy, rule, callOf(row));
}

/** Whether the rule goes against a person's decision on this call. Limits and earlier rules are ignored, since they may change. */
function contradicts({ rule, simulation }: Candidate, row: CallRow): boolean {
  const decision = decisionOf(row);
  if (!decision) return false;
  const wanted = decision === "denied" ? "block" : "allow";
  return rule.verdict !== wanted && mayFit(simulation.policy, rule, row);
}

/** Keeps the rules that contradict no decision in the log and that change some verdict, and counts those changes. */
async function testCandidates(
  candidates: Candidate[],
  history: History,
): Promise<Suggestion[]> {
  if (candidates.length === 0) return [];
  const remaining = new Set(candidates);
  for await (const row of history.all()) {
    for (const candidate of remaining) {
      const { rule, simulation, suggestion } = candidate;
      if (!routeOf(simulation.policy, callOf(row)).rules.includes(rule))
        continue;
      if (contradicts(candidate, row)) remaining.delete(candidate);
      const replayed = replay(simulation, row);
      if (replayed && history.isChosen(row))
        suggestion.replay[replayed.change]++;
    }
  }
  const changed = ({ kind, replay }: Suggestion) =>
    kind === "always denied" ? replay.tightened : replay.loosened;
  return [...remaining]
    .map(({ suggestion }) => suggestion)
    .filter((one) => changed(one) > 0)
    .sort((a, b) => changed(b) - changed(a));
}

export async function suggest(
  policy: Policy,
  history: History,
): Promise<Suggestions> {
  const groups = new Map<string, Group>();
  const unused = new Set(allRules(policy));
  let calls = 0;
  for await (const row of history.chosen()) {
    calls++;
    const call = callOf(row);
    if (row.args) addToGroups(groups, policy, call);
    for (const rule of routeOf(policy, call).rules) {
      if (unused.has(rule) && mayFit(policy, rule, row)) unused.delete(rule);
    }
  }
  const candidates = [...groups.values()]
    .flatMap((group) => draftFor(group) ?? [])
    .flatMap((draft) => candidateOf(policy, draft) ?? []);
  return {
    file: policy.file,
    calls,
    suggestions: await testCandidates(candidates, history),
    never_fit: [...(calls > 0 ? unused : [])].map(({ reason, verdict }) => ({
      rule: reason.rule,
      place: placeOf(reason),
      verdict,
    })),
  };
}
