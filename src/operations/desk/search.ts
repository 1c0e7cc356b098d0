// Search, and the list of open P0s. The rank groups cannot answer either, so each process caches a
// summary of the findings in memory.
import {
  type DeskFilter,
  matcherOf,
  type Traits,
  traitsOfFinding,
} from "../../desk/filter.ts";
import {
  indexOfGroup,
  mayHoldP0,
  type RankGroup,
  rankGroupOf,
  rankGroupsAmong,
} from "../../desk/rank-groups.ts";
import { ageFactor } from "../../desk/ranking.ts";
import type { Finding } from "../../findings/finding.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { cachedView } from "../../ledger/views/cache.ts";
import { findings, findingsOf } from "../../ledger/views/views.ts";
import { audienceOf } from "../../team/team.ts";
import type { Context } from "../context.ts";

/** What is needed to rank an item. */
export interface Candidate {
  id: string;
  score: number;
  firstSeen: number;
  /** It is closed or deferred. */
  isAway?: boolean;
  isNow?: boolean;
  timeLeft?: number;
}

interface Summary {
  id: string;
  traits: Traits;
  group: RankGroup;
  /** The names that it is for, joined into one key. */
  audience: string;
  firstSeen: number;
  /** When its deferral ends. */
  until?: number;
}

function summaryOf(finding: Finding): Summary | undefined {
  if (!finding.present) return undefined;
  const { id, firstSeen, answer, report } = finding;
  return {
    id,
    traits: traitsOfFinding(finding),
    group: rankGroupOf(finding),
    audience: report.for.join("\n"),
    firstSeen,
    until: answer?.until,
  };
}

async function idsIn(ledger: Ledger, indexes: string[]) {
  return (await Promise.all(indexes.map((name) => ledger.ids(name)))).flat();
}

const findingsCache = cachedView({
  view: findings,
  async ids(ledger) {
    const names = await ledger.indexNames();
    const ofSources = names.filter((name) => name.startsWith(findingsOf("")));
    return idsIn(ledger, ofSources);
  },
  keep: summaryOf,
});

const openP0sCache = cachedView({
  view: findings,
  async ids(ledger) {
    const groups = rankGroupsAmong(await ledger.indexNames());
    return idsIn(ledger, groups.filter(mayHoldP0).map(indexOfGroup));
  },
  keep: (finding) =>
    finding.report.severity === "P0" &&
    rankGroupOf(finding).state === "pressing"
      ? summaryOf(finding)
      : undefined,
});

function candidatesFor(
  { config }: Context,
  person: string,
  summaries: Map<string, Summary>,
  fits: (traits: Traits) => boolean,
  now: number,
): Candidate[] {
  const isForPerson = new Map<string, boolean>();
  const found: Candidate[] = [];
  for (const summary of summaries.values()) {
    const { id, traits, group, audience, firstSeen, until } = summary;
    if (!fits(traits)) continue;
    if (!isForPerson.has(audience))
      isForPerson.set(
        audience,
        audienceOf(config.team, group.for).includes(person),
      );
    if (!isForPerson.get(audience)) continue;
    const deferralEnded = until !== undefined && until <= now;
    found.push({
      id,
      firstSeen,
      score: group.weight * ageFactor(firstSeen, now),
      isAway: group.state === "away" && !deferralEnded,
      isNow:
        traits.severity === "P0" &&
        (group.state === "pressing" || deferralEnded),
    });
  }
  return found;
}

/** Includes closed and deferred findings. */
export async function findingsThatFit(
  context: Context,
  person: string,
  filter: DeskFilter,
  now: number,
) {
  const all = await findingsCache(context.ledger);
  return candidatesFor(context, person, all, matcherOf(filter), now);
}

export async function openP0s(context: Context, person: string, now: number) {
  const all = await openP0sCache(context.ledger);
  return candidatesFor(context, person, all, () => true, now);
}
