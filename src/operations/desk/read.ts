import type { DeskSummary } from "../../desk/digest.ts";
import {
  type DeskFilter,
  isFiltered,
  matcherOf,
  traitsOfCall,
} from "../../desk/filter.ts";
import type { CallItem, DeskPage, FindingItem, Item } from "../../desk/item.ts";
import {
  indexOfGroup,
  type RankGroup,
  rankGroupsAmong,
} from "../../desk/rank-groups.ts";
import {
  ageFactor,
  byRank,
  byUrgency,
  itemOfFinding,
  itemOfHold,
} from "../../desk/ranking.ts";
import type { Finding } from "../../findings/finding.ts";
import { FIRST_FEW } from "../../holds/batch.ts";
import { asOf } from "../../holds/deadlines.ts";
import { awaitedFor, decidersOf } from "../../holds/deciders.ts";
import {
  DEFERRED,
  findings,
  holds,
  OPEN_HOLDS,
} from "../../ledger/views/views.ts";
import type { Actor } from "../../team/actor.ts";
import { audienceOf } from "../../team/team.ts";
import { shortHash } from "../../text/hash.ts";
import { asPerson } from "../access/identify.ts";
import { teamSeenBy } from "../access/members.ts";
import type { Context } from "../context.ts";
import { findingFor } from "../findings/answer.ts";
import { batchIdOf } from "../holds/batches.ts";
import { type Candidate, findingsThatFit, openP0s } from "./search.ts";

export interface DeskQuery extends DeskFilter {
  limit?: number;
  offset?: number;
  /** Also closed and deferred findings, after the rest, and holds that the person has voted on. */
  all?: boolean;
  /** One row for the many calls of a batch, unless `all` are wanted. */
  batches?: boolean;
  /** The caller opens a batch under the same filter, so a row may stand for only those of its calls that fit. */
  narrowsBatches?: boolean;
  /** What cannot wait comes before the rest, whatever its score. */
  nowFirst?: boolean;
}

async function heldCalls(
  context: Context,
  person: string,
  now: number,
  all = false,
) {
  const { ledger } = context;
  const open = await ledger.getMany(holds, await ledger.ids(OPEN_HOLDS));
  const team = await teamSeenBy(context, { person, at: now }, open);
  const peopleOf = all ? decidersOf : awaitedFor;
  return open
    .filter((hold) => asOf(hold, now).state.status === "pending")
    .filter((hold) => peopleOf(hold, team, now).includes(person))
    .map((hold): CallItem => itemOfHold(hold, now));
}

/** The calls that are wanted, each with its batch. Where the query allows, the most urgent of many stands for them all. */
async function inBatches(
  context: Context,
  items: CallItem[],
  query: DeskQuery,
): Promise<CallItem[]> {
  const fits = matcherOf(query);
  const isWanted = (call: CallItem) =>
    !isFiltered(query) || fits(traitsOfCall(call));
  const ids = await Promise.all(items.map(({ id }) => batchIdOf(context, id)));
  const groups = new Map<string | undefined, CallItem[]>();
  for (const [index, item] of items.entries()) {
    const batch = ids[index];
    const group = groups.get(batch) ?? [];
    groups.set(batch, group);
    group.push(batch ? { ...item, batch } : item);
  }
  return [...groups].flatMap(([batch, whole]): CallItem[] => {
    const group = whole.filter(isWanted);
    // A batch's id stands for all of its calls, also those that a search left out.
    const isExact = group.length === whole.length || query.narrowsBatches;
    const asOne = query.batches && !query.all && isExact;
    if (!asOne || !batch || group.length <= FIRST_FEW) return group;
    const [top] = group.sort(byRank);
    if (!top) return [];
    const preview = `batch of ${group.length} calls`;
    return [
      {
        ...top,
        id: batch,
        preview,
        title: `${top.tool} (${preview})`,
        isNow: group.some(({ isNow }) => isNow),
        expiresAt: Math.min(...group.map(({ expiresAt }) => expiresAt)),
        timeLeft: Math.min(...group.map(({ timeLeft }) => timeLeft)),
      },
    ];
  });
}

/** Findings whose deferral has just ended, which the next tick will file as open. */
async function justWoken(context: Context, person: string, now: number) {
  const { ledger, config } = context;
  const due = await ledger.getMany(findings, await ledger.ids(DEFERRED, now));
  return due
    .filter(({ report }) =>
      audienceOf(config.team, report.for).includes(person),
    )
    .map((finding): FindingItem => itemOfFinding(finding, now));
}

async function rankGroupsFor(context: Context, person: string, all = false) {
  return rankGroupsAmong(await context.ledger.indexNames()).filter(
    (group) =>
      (all || group.state !== "away") &&
      audienceOf(context.config.team, group.for).includes(person),
  );
}

async function topOf(
  context: Context,
  group: RankGroup,
  count: number,
  now: number,
) {
  const { entries, size } = await context.ledger.firstInIndex(
    indexOfGroup(group),
    count,
  );
  const candidates = entries.map(([id, seen]): Candidate => {
    const firstSeen = Number(seen);
    const score = group.weight * ageFactor(firstSeen, now);
    return { id, score, firstSeen, isAway: group.state === "away" };
  });
  return { candidates, size };
}

/** Enough of a person's findings to fill the first `depth` rows, and how many they have. */
async function findingsAtTop(
  context: Context,
  person: string,
  query: DeskQuery,
  depth: number,
  now: number,
): Promise<{ candidates: Candidate[]; total: number }> {
  const { all, nowFirst } = query;
  if (isFiltered(query)) {
    const found = await findingsThatFit(context, person, query, now);
    const candidates = all ? found : found.filter(({ isAway }) => !isAway);
    return { candidates, total: candidates.length };
  }
  const [woken, groups, urgent] = await Promise.all([
    justWoken(context, person, now),
    rankGroupsFor(context, person, all),
    nowFirst ? openP0s(context, person, now) : [],
  ]);
  const tops = await Promise.all(
    groups.map((one) => topOf(context, one, depth + woken.length, now)),
  );
  const listed = [
    ...tops.flatMap((top) => top.candidates),
    ...urgent,
    ...woken,
  ];
  const filed = tops.reduce((sum, top) => sum + top.size, 0);
  return {
    candidates: [...new Map(listed.map((one) => [one.id, one])).values()],
    total: filed + (all ? 0 : woken.length),
  };
}

/** The first `count` in order. It sorts a few at a time, since a search can fit 100,000. */
function firstOf<T>(all: T[], count: number, order: (a: T, b: T) => number) {
  let best: T[] = [];
  let worst: T | undefined;
  for (const one of all) {
    if (worst && order(one, worst) > 0) continue;
    if (best.push(one) < 2 * count) continue;
    best = best.sort(order).slice(0, count);
    worst = best.at(-1);
  }
  return best.sort(order).slice(0, count);
}

/** A person's ranked desk, for the product's own use: it checks nobody's authority. */
export async function deskOf(
  context: Context,
  person: string,
  query: DeskQuery = {},
): Promise<DeskPage> {
  const { limit = 20, offset = 0, all, nowFirst } = query;
  const now = context.now();
  const [calls, found] = await Promise.all([
    heldCalls(context, person, now, all).then((items) =>
      inBatches(context, items, query),
    ),
    findingsAtTop(context, person, query, offset + limit, now),
  ]);

  const page = firstOf(
    found.candidates.concat(calls),
    offset + limit,
    (a, b) =>
      Number(!!a.isAway) - Number(!!b.isAway) ||
      (nowFirst && byUrgency(a, b)) ||
      byRank(a, b),
  ).slice(offset);
  const callsById = new Map(calls.map((call) => [call.id, call]));
  const items = await Promise.all(
    page.map(async ({ id }): Promise<Item | undefined> => {
      if (callsById.has(id)) return callsById.get(id);
      const finding = await context.ledger.get(findings, id);
      return finding && itemOfFinding(finding, now);
    }),
  );
  return {
    items: items.filter((item) => item !== undefined),
    total: calls.length + found.total,
  };
}

/** What a digest needs to know of a whole desk, read from the indexes alone. */
export async function summariseDesk(
  context: Context,
  person: string,
): Promise<DeskSummary> {
  const now = context.now();
  const loose = [
    ...(await heldCalls(context, person, now)),
    ...(await justWoken(context, person, now)),
  ];
  const groups = await rankGroupsFor(context, person);
  const filed = await Promise.all(
    groups.map((group) => context.ledger.ids(indexOfGroup(group))),
  );
  const ids = loose.map(({ id }) => id).concat(filed.flat());
  return {
    total: ids.length,
    pressing:
      groups.some(({ state }) => state === "pressing") ||
      loose.some(({ severity }) => severity === "P0" || severity === "P1"),
    items: shortHash(ids.sort().join()),
  };
}

export async function readDesk(
  context: Context,
  actor: Actor,
  query?: DeskQuery,
) {
  const { person } = await asPerson(context, actor);
  return deskOf(context, person, query);
}

export async function readFinding(context: Context, actor: Actor, id: string) {
  const { person } = await asPerson(context, actor);
  const stored: Finding | undefined = await context.ledger.get(findings, id);
  return itemOfFinding(
    findingFor(context.config.team, person, stored),
    context.now(),
  );
}
