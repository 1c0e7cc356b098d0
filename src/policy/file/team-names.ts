// Checks the people, groups and channels that a policy names against the team file.
import { oneTypoFrom, quoted } from "../../input/spelling.ts";
import { Refusal } from "../../refusal.ts";
import { headcountOf, type Team } from "../../team/team.ts";
import { allRules, type Policy, type Rule } from "../policy.ts";
import { placeOf } from "../verdict.ts";

/** A name that the team file lacks, or a quorum that the team cannot meet. */
interface NameFault {
  /** Stays the same across edits, so that the fault is one item on the desk. */
  key: string;
  title: string;
  /** `file:line: cause. Fix.` */
  message: string;
}

function unknownName(
  rule: Rule,
  what: string,
  name: string,
  known: Iterable<string>,
): NameFault {
  const meant = oneTypoFrom(name, known);
  const fix = meant
    ? `Did you mean ${meant}?`
    : "Add it there, or take it out of this rule.";
  return {
    key: `${what}:${name}`,
    title: `The policy names ${name}, which the team file does not have`,
    message: `${placeOf(rule.reason)}: the team file has no ${what} ${quoted(name)}. ${fix}`,
  };
}

/** The most people who could ever vote on one call. */
function votersOf({ terms }: Rule, team: Team): number {
  const names = [
    ...(terms.approvers ?? ["managers"]),
    ...(terms.escalate?.to ?? []),
  ];
  const named = headcountOf(team, names);
  if (named === Infinity) return named;
  const requester = !terms.approvers && terms.selfApprove ? 1 : 0;
  return Math.min(named + requester, team.people.size);
}

function faultsOf(rule: Rule, team: Team, known: Set<string>): NameFault[] {
  const { approvers = [], escalate, channel, quorum } = rule.terms;
  const faults = [...approvers, ...(escalate?.to ?? [])]
    .filter((name) => !known.has(name))
    .map((name) => unknownName(rule, "person or group", name, known));
  if (channel !== undefined && !team.channels.has(channel)) {
    const channels = [...team.channels.keys()];
    faults.push(unknownName(rule, "channel", channel, channels));
  }
  const voters = votersOf(rule, team);
  if (voters < quorum) {
    faults.push({
      key: `quorum:${rule.reason.rule}`,
      title: `Too few people can approve ${rule.reason.rule}`,
      message: `${placeOf(rule.reason)}: a quorum of ${quorum} cannot be met, since ${voters} may approve. Add approvers, or lower the quorum.`,
    });
  }
  return faults;
}

export function nameFaults(policy: Policy, team: Team): NameFault[] {
  const known = new Set([
    ...team.people.keys(),
    ...team.groups.keys(),
    "managers",
  ]);
  const faults = allRules(policy)
    .filter((rule) => rule.verdict === "ask")
    .flatMap((rule) => faultsOf(rule, team, known));
  const firsts = new Map(faults.toReversed().map((one) => [one.key, one]));
  return faults.filter((fault) => firsts.get(fault.key) === fault);
}

export function checkNames(policy: Policy, team: Team): void {
  const [fault] = nameFaults(policy, team);
  if (fault) throw new Refusal("invalid", fault.message);
}
