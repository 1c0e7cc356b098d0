// Search, and the findings under Now. The rank groups cannot answer either, so each process caches a
// summary of the findings in memory.
import type { Severity } from "../../calls/severity.ts";
import {
  type DeskFilter,
  matcherOf,
  type Traits,
  traitsOfFinding,
} from "../../desk/filter.ts";
import {
  indexOfGroup,
  rankGroupOf,
  rankGroupsAmong,
} from "../../desk/rank-groups.ts";
import { ageFactor, isForNow } from "../../desk/ranking.ts";
import { type Finding, statusOf } from "../../findings/finding.ts";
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
  /** It is a call that does not wait for this person. */
  isPast?: boolean;
  isNow?: boolean;
  severity?: Severity;
  timeLeft?: number;
}

function summaryOf(finding: Finding) {
  const { id, firstSeen, answer, report } = finding;
  return {
    id,
    firstSeen,
    traits: traitsOfFinding(finding),
    group: rankGroupOf(finding),
    /** The names that it is for, joined into one key. */
    audience: report.for.join("\n"),
    deferredUntil: answer?.until,
    isForNow: isForNow(finding),
    isUnanswered: !answer || answer.action === "reopen",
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
  keep: (finding) => (finding.present ? summaryOf(finding) : undefined),
});

const nowCache = cachedView({
  view: findings,
  async ids(ledger) {
    const groups = rankGroupsAmong(await ledger.indexNames());
    const open = groups.filter(({ state }) => state !== "away");
    return idsIn(ledger, open.map(indexOfGroup));
  },
  keep: (finding) =>
    isForNow(finding) && statusOf(finding, 0) === "open"
      ? summaryOf(finding)
      : undefined,
});

function candidatesFor(
  { config }: Context,
  person: string,
  summaries: Map<string, ReturnType<typeof summaryOf>>,
  fits: (traits: Traits) => boolean,
  now: number,
): Candidate[] {
  const isForPerson = new Map<string, boolean>();
  const found: Candidate[] = [];
  for (const summary of summaries.values()) {
    const { id, traits, group, audience, firstSeen, deferredUntil } = summary;
    if (!fits(traits)) continue;
    if (!isForPerson.has(audience))
      isForPerson.set(
        audience,
        audienceOf(config.team, group.for).includes(person),
      );
    if (!isForPerson.get(audience)) continue;
    const deferralEnded = deferredUntil !== undefined && deferredUntil <= now;
    found.push({
      id,
      firstSeen,
      score: group.weight * ageFactor(firstSeen, now),
      isAway: group.state === "away" && !deferralEnded,
      isNow: summary.isForNow && (summary.isUnanswered || deferralEnded),
      severity: traits.severity,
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

export async function findingsForNow(
  context: Context,
  person: string,
  now: number,
) {
  const all = await nowCache(context.ledger);
  return candidatesFor(context, person, all, () => true, now);
}
