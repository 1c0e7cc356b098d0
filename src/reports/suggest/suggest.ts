import { Document, isCollection, isScalar, isSeq, visit } from "yaml";
import { fits } from "../../gate/verdict/explain.ts";
import { readsLostArgument } from "../../gate/verdict/rejudge.ts";
import { Simulation } from "../../gate/verdict/simulation.ts";
import type { JsonObject } from "../../input/json.ts";
import { parsePolicy } from "../../policy/file/load.ts";
import { RuleList } from "../../policy/match/rule-list.ts";
import { type Policy, type Rule, ruleListsOf } from "../../policy/policy.ts";
import { routeOf } from "../../policy/route.ts";
import { placeOf } from "../../policy/verdict.ts";
import { Refusal } from "../../refusal.ts";
import type { CallRow } from "../call-rows.ts";
import { type ChangeCounts, noChanges, replay } from "../replay.ts";
import { type Draft, draftFor, evidenceOf } from "./drafts.ts";
import { addToGroups, type Group, type Row } from "./groups.ts";

export interface Suggestion {
  kind: Draft["kind"];
  tool: string;
  /** An item for the list `policies`. */
  yaml: string;
  /** The line that it goes above. Null: at the end of `policies`. */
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

/** The record, oldest first. It is read twice. */
export interface History {
  /** Those calls that the reader asked about. */
  chosen(): AsyncIterable<CallRow>;
  /** Every call, whatever the filters: a denial counts however old it is. */
  all(): AsyncIterable<CallRow>;
  isChosen(row: CallRow): boolean;
}

interface Trial {
  rule: Rule;
  simulation: Simulation;
  suggestion: Suggestion;
}

const callOf = (row: CallRow): Row => ({ ...row, args: row.args ?? {} });

/** Laid out as the shipped policies are: a line for each condition and limit. */
function yamlOf(rule: JsonObject): string {
  const document = new Document([rule], { aliasDuplicateObjects: false });
  visit(document, (_key, node, path) => {
    if (!isCollection(node)) return;
    node.flow = path.length > 4 || (isSeq(node) && node.items.every(isScalar));
  });
  return document.toString({ lineWidth: 0 });
}

function ruleIn(yaml: string, file: string): Rule | undefined {
  try {
    return parsePolicy(`policies:\n${yaml}`, file).rules.all[0];
  } catch (error) {
    // An agent may have named an argument in a way that no rule can.
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** The draft in its place, just above the rule that asks, so that all above that still comes first. */
function trialOf(policy: Policy, draft: Draft): Trial | undefined {
  const { kind, group, rows } = draft;
  const { all } = policy.rules;
  const yaml = yamlOf(draft.rule);
  const rule = ruleIn(yaml, policy.file);
  const above = all.find((one) => one === group.rule);
  const { rules } = routeOf(policy, rows[0] as Row);
  // The last of the project's rules still comes before a connector's own.
  const jumped = above
    ? []
    : rules
        .slice(0, group.rule && rules.indexOf(group.rule))
        .filter((one) => !all.includes(one));
  if (!rule || jumped.some(({ verdict }) => verdict !== rule.verdict))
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

/** Whether the rule goes against what a person said of this call. Neither its limit nor a rule above excuses that. */
function contradicts({ rule, simulation }: Trial, row: CallRow): boolean {
  const { policy } = simulation;
  if (rule.verdict === "allow") {
    return row.status === "denied" && mayFit(policy, rule, row);
  }
  const isApproved =
    row.status !== "denied" && row.seconds_to_decide !== undefined;
  return (isApproved || row.grant !== undefined) && mayFit(policy, rule, row);
}

/** Those that survive the whole record, each with its replay. */
async function tryOut(
  trials: Trial[],
  history: History,
): Promise<Suggestion[]> {
  const remaining = new Set(trials);
  for await (const row of trials.length > 0 ? history.all() : []) {
    for (const trial of remaining) {
      const { rule, simulation, suggestion } = trial;
      if (!routeOf(simulation.policy, callOf(row)).rules.includes(rule))
        continue;
      if (contradicts(trial, row)) remaining.delete(trial);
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
  const unused = new Set(ruleListsOf(policy).flatMap(({ all }) => all));
  let calls = 0;
  for await (const row of history.chosen()) {
    calls++;
    const call = callOf(row);
    if (row.args) addToGroups(groups, policy, call);
    for (const rule of routeOf(policy, call).rules) {
      if (unused.has(rule) && mayFit(policy, rule, row)) unused.delete(rule);
    }
  }
  const trials = [...groups.values()]
    .flatMap((group) => draftFor(group) ?? [])
    .flatMap((draft) => trialOf(policy, draft) ?? []);
  return {
    file: policy.file,
    calls,
    suggestions: await tryOut(trials, history),
    never_fit: [...(calls > 0 ? unused : [])].map(({ reason, verdict }) => ({
      rule: reason.rule,
      place: placeOf(reason),
      verdict,
    })),
  };
}
