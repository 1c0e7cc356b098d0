// A source belongs to a person, or to an agent together with the person that it acts for.
import type { Finding } from "../../findings/finding.ts";
import { sideTable } from "../../ledger/views/table.ts";
import { findings, findingsOf, tokens } from "../../ledger/views/views.ts";
import type { Agent, Caller } from "../access/identify.ts";
import type { Context } from "../context.ts";

/**
 * When each source last ran. It is outside the ledger, so that an unchanged run adds no event.
 * Every report changes it, so concurrent reports to one source conflict and are retried.
 */
export const lastRuns = sideTable<{ ranAt: number; reports: number }>("runs");

/** The findings of a source's latest run. */
export async function presentFindings({ ledger }: Context, source: string) {
  return ledger.getMany(findings, await ledger.ids(findingsOf(source)));
}

export function ownerOf(caller: Caller): string {
  if (caller.kind === "person") return `person:${caller.name}`;
  return `agent:${caller.name}/${caller.for ?? ""}`;
}

/** The part of a source that belongs to a caller. */
export interface Share {
  /** It is theirs alone, so they may report to it. */
  isWhole: boolean;
  has(finding: Finding): boolean;
}

export const WHOLE: Share = { isWhole: true, has: () => true };

/** Of the people whose agents could have reported the finding, picks the one in its audience, or "" for nobody. */
function reporterAmong(people: string[], { report }: Finding) {
  if (people.length === 1) return people[0];
  const named = report.for.filter((name) => name !== "managers");
  if (named.length === 0) return "";
  const likely = people.filter((person) => named.includes(person));
  return likely.length === 1 ? likely[0] : undefined;
}

/**
 * Older ledgers store an owner as `agent:NAME`, without a person, so colleagues may have shared the
 * source. The tokens that were valid at the time show whose each finding is. An empty name stands
 * for a token that acts for nobody.
 */
async function shareOfAgentName(
  context: Context,
  agent: Agent,
  source: string,
): Promise<Share | undefined> {
  const [all, lastRun, present] = await Promise.all([
    context.ledger.getAll(tokens),
    context.ledger.get(lastRuns, source),
    presentFindings(context, source),
  ]);
  const agentTokens = [...all.values()].flatMap((token) =>
    token.kind === "agent" && token.name === agent.name ? [token] : [],
  );
  // A run can be dated before any token was made.
  const firstMade = Math.min(...agentTokens.map(({ createdAt }) => createdAt));
  const ranAt = Math.max(lastRun?.ranAt ?? Infinity, firstMade);
  const peopleSince = (time: number) => {
    const inUse = agentTokens.filter(
      ({ createdAt, revokedAt = Infinity }) =>
        createdAt <= ranAt && revokedAt >= time,
    );
    return [...new Set(inUse.map((token) => token.for ?? ""))];
  };

  const person = agent.for ?? "";
  const has = (finding: Finding) => {
    const people = peopleSince(finding.firstSeen);
    return people.includes(person) && reporterAmong(people, finding) === person;
  };
  const hasShare =
    present.length > 0
      ? present.some(has)
      : peopleSince(ranAt).includes(person);
  return hasShare ? { isWhole: present.every(has), has } : undefined;
}

/** Undefined if none of the source is the caller's. */
export async function shareOf(
  context: Context,
  caller: Caller,
  source: string,
  owner: string | undefined,
): Promise<Share | undefined> {
  if (owner === ownerOf(caller)) return WHOLE;
  if (caller.kind !== "agent" || owner !== `agent:${caller.name}`) return;
  return shareOfAgentName(context, caller, source);
}
