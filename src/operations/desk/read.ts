import type { DeskSummary } from "../../desk/digest.ts";
import { type DeskFilter, isFiltered } from "../../desk/filter.ts";
import type { CallItem, DeskPage, Item } from "../../desk/item.ts";
import { itemOfPastCall } from "../../desk/past-call.ts";
import {
  indexOfGroup,
  type RankGroup,
  rankGroupsAmong,
} from "../../desk/rank-groups.ts";
import {
  ageFactor,
  byRank,
  byUrgency,
  firstInOrder,
  itemOfFinding,
  itemOfHold,
} from "../../desk/ranking.ts";
import { FIRST_FEW } from "../../holds/batch.ts";
import { asOf } from "../../holds/deadlines.ts";
import { awaitedFor, decidersOf } from "../../holds/deciders.ts";
import {
  DEFERRED,
  findings,
  holdArgs,
  holds,
  OPEN_HOLDS,
  readStoredCall,
} from "../../ledger/views/views.ts";
import type { Actor } from "../../team/actor.ts";
import { audienceOf } from "../../team/team.ts";
import { shortHash } from "../../text/hash.ts";
import { asPerson } from "../access/identify.ts";
import { asPersonOrGuest, guestOf, teamSeenBy } from "../access/members.ts";
import type { Context } from "../context.ts";
import { findingFor } from "../findings/answer.ts";
import { batchIdOf } from "../holds/batches.ts";
import { holdsThatFit, storedCallsThatFit } from "./find-calls.ts";
import { type Candidate, findingsForNow, findingsThatFit } from "./search.ts";

const DEFAULT_LIMIT = 20;

interface DeskQuery extends DeskFilter {
  limit?: number;
  offset?: number;
  /** Also closed and deferred findings, after the rest, and holds that the person has voted on. */
  all?: boolean;
  /** Also the calls that do not wait for the person, newest first, after the rest. `all` with a filter implies it. */
  past?: boolean;
  /** Show the calls of a batch as one row, unless `all` is set. */
  batches?: boolean;
  /**
   * The caller applies the same filter when it opens a batch, so a batch's row may stand for only
   * the calls that fit.
   */
  narrowsBatches?: boolean;
  /** List the items with `isNow` first, whatever their score. */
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
    .filter((hold) => peopleOf(hold, team, now).includes(person));
}

/** One row for the calls of a batch, which ranks as the highest of them does. */
function batchItem(batch: string, calls: CallItem[]): CallItem {
  const top = calls.reduce((a, b) => (byRank(a, b) <= 0 ? a : b));
  const preview = `batch of ${calls.length} calls`;
  return {
    ...top,
    id: batch,
    preview,
    title: `${top.tool} (${preview})`,
    expiresAt: Math.min(...calls.map(({ expiresAt }) => expiresAt)),
    timeLeft: Math.min(...calls.map(({ timeLeft }) => timeLeft)),
  };
}

/** The calls that fit the query, with those of a batch as one row where the query allows it. */
async function callRows(
  context: Context,
  person: string,
  query: DeskQuery,
  now: number,
) {
  const held = await heldCalls(context, person, now, query.all);
  const calls = held.map((hold) => itemOfHold(hold, now));
  const found = isFiltered(query)
    ? await holdsThatFit(context, held, query)
    : held;
  const foundIds = new Set(found.map(({ id }) => id));
  const batchIds = await Promise.all(
    calls.map(({ id, isUrgent }) =>
      isUrgent ? undefined : batchIdOf(context, id),
    ),
  );
  const byBatch = new Map<string | undefined, CallItem[]>();
  for (const [index, call] of calls.entries()) {
    const batch = batchIds[index];
    if (!byBatch.has(batch)) byBatch.set(batch, []);
    byBatch.get(batch)?.push({ ...call, batch });
  }
  const rows = [...byBatch].flatMap(([batch, whole]) => {
    const fitting = whole.filter(({ id }) => foundIds.has(id));
    // A batch's id stands for all of its calls, including those that a search left out.
    const isExact = fitting.length === whole.length || query.narrowsBatches;
    const isOneRow =
      query.batches && !query.all && isExact && fitting.length > FIRST_FEW;
    return batch && isOneRow ? [batchItem(batch, fitting)] : fitting;
  });
  return { rows, foundIds };
}

/** Findings whose deferral has ended, but which are indexed as deferred until the next tick. */
async function endedDeferrals(context: Context, person: string, now: number) {
  const { ledger, config } = context;
  const due = await ledger.getMany(findings, await ledger.ids(DEFERRED, now));
  return due
    .filter(({ report }) =>
      audienceOf(config.team, report.for).includes(person),
    )
    .map((finding) => itemOfFinding(finding, now));
}

async function rankGroupsFor(context: Context, person: string, all = false) {
  return rankGroupsAmong(await context.ledger.indexNames()).filter(
    (group) =>
      (all || group.state !== "away") &&
      audienceOf(context.config.team, group.for).includes(person),
  );
}

/** Enough of a person's findings to fill the first `depth` rows, and how many they have in all. */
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
  const [undeferred, groups, urgent] = await Promise.all([
    endedDeferrals(context, person, now),
    rankGroupsFor(context, person, all),
    nowFirst ? findingsForNow(context, person, now) : [],
  ]);
  const count = depth + undeferred.length;
  const candidates = new Map<string, Candidate>();
  let total = all ? 0 : undeferred.length;
  async function addOldest(group: RankGroup) {
    const oldest = await context.ledger.firstInIndex(
      indexOfGroup(group),
      count,
    );
    const isAway = group.state === "away";
    total += oldest.size;
    for (const [id, seenAt] of oldest.entries) {
      const firstSeen = Number(seenAt);
      const score = group.weight * ageFactor(firstSeen, now);
      candidates.set(id, { id, score, firstSeen, isAway });
    }
  }
  await Promise.all(groups.map(addOldest));
  for (const one of [...urgent, ...undeferred]) candidates.set(one.id, one);
  return { candidates: [...candidates.values()], total };
}

/** A person's ranked desk. It does no authorisation, so use `readDesk` to answer a request. */
export async function deskOf(
  context: Context,
  person: string,
  query: DeskQuery = {},
): Promise<DeskPage> {
  const { limit = DEFAULT_LIMIT, offset = 0, nowFirst } = query;
  const now = context.now();
  const wantsPast = query.past || (query.all && isFiltered(query));
  const [{ rows: calls, foundIds }, found, stored] = await Promise.all([
    callRows(context, person, query, now),
    findingsAtTop(context, person, query, offset + limit, now),
    wantsPast ? storedCallsThatFit(context, { person, at: now }, query) : [],
  ]);
  const past = stored.filter(({ id }) => !foundIds.has(id));

  const partOf = ({ isPast, isAway }: Candidate) =>
    isPast ? 2 : Number(!!isAway);
  const order = (a: Candidate, b: Candidate) =>
    partOf(a) - partOf(b) ||
    (a.isPast && b.firstSeen - a.firstSeen) ||
    (nowFirst && byUrgency(a, b)) ||
    byRank(a, b);
  const candidates = found.candidates.concat(calls, past);
  const page = firstInOrder(candidates, offset + limit, order).slice(offset);
  const callsById = new Map(calls.map((call) => [call.id, call]));
  const items = await Promise.all(
    page.map(
      (one) => callsById.get(one.id) ?? readItem(context, one, now, query.q),
    ),
  );
  return {
    items: items.filter((item) => item !== undefined),
    total: calls.length + found.total + past.length,
  };
}

async function readItem(
  { ledger, config }: Context,
  { id, isPast }: Candidate,
  now: number,
  q?: string,
): Promise<Item | undefined> {
  if (!isPast) {
    const finding = await ledger.get(findings, id);
    return finding && itemOfFinding(finding, now, config.team.links);
  }
  const [call, args = {}] = await Promise.all([
    readStoredCall(ledger, id),
    ledger.get(holdArgs, id),
  ]);
  return call && itemOfPastCall(call, args, now, q);
}

/** Summarises a whole desk for a digest, without reading every finding. */
export async function summariseDesk(
  context: Context,
  person: string,
): Promise<DeskSummary> {
  const now = context.now();
  const unindexed = [
    ...(await heldCalls(context, person, now)).map((hold) =>
      itemOfHold(hold, now),
    ),
    ...(await endedDeferrals(context, person, now)),
  ];
  const groups = await rankGroupsFor(context, person);
  const indexed = await Promise.all(
    groups.map((group) => context.ledger.ids(indexOfGroup(group))),
  );
  const ids = unindexed.map(({ id }) => id).concat(indexed.flat());
  return {
    total: ids.length,
    pressing:
      groups.some(({ state }) => state === "pressing") ||
      unindexed.some(({ severity }) => severity === "P0" || severity === "P1"),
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

/** Open and past calls that have all the words of `q`. A guest from a chat group has no desk, but may do this. */
export async function findCalls(
  context: Context,
  actor: Actor,
  query: Pick<DeskQuery, "q" | "limit" | "offset">,
): Promise<DeskPage> {
  const filter = { ...query, kind: "call", all: true, nowFirst: true };
  if (!guestOf(context, actor)) return readDesk(context, actor, filter);
  const guest = await asPersonOrGuest(context, actor);
  const found = await storedCallsThatFit(context, guest, filter);
  const { limit = DEFAULT_LIMIT, offset = 0 } = query;
  const page = found.slice(offset, offset + limit);
  const items = await Promise.all(
    page.map((one) => readItem(context, one, guest.at, query.q)),
  );
  return {
    items: items.filter((item) => item !== undefined),
    total: found.length,
  };
}

export async function readFinding(context: Context, actor: Actor, id: string) {
  const { person } = await asPerson(context, actor);
  const stored = await context.ledger.get(findings, id);
  const finding = findingFor(context.config.team, person, stored);
  return itemOfFinding(finding, context.now(), context.config.team.links);
}
