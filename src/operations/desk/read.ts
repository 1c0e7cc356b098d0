import type { DeskSummary } from "../../desk/digest.ts";
import type { CallItem, DeskPage, FindingItem, Item } from "../../desk/item.ts";
import {
  indexOfGroup,
  type RankGroup,
  rankGroupsAmong,
} from "../../desk/rank-groups.ts";
import {
  ageFactor,
  byRank,
  itemOfFinding,
  itemOfHold,
} from "../../desk/ranking.ts";
import type { Finding } from "../../findings/finding.ts";
import { FIRST_FEW } from "../../holds/batch.ts";
import { asOf } from "../../holds/deadlines.ts";
import { awaitedFor, decidersOf } from "../../holds/deciders.ts";
import { DEFERRED, findings, holds, OPEN_HOLDS } from "../../ledger/views.ts";
import type { Actor } from "../../team/actor.ts";
import { audienceOf } from "../../team/team.ts";
import { shortHash } from "../../text/hash.ts";
import { asPerson } from "../access/identify.ts";
import type { Context } from "../context.ts";
import { findingFor } from "../findings/answer.ts";
import { batchIdOf } from "../holds/batches.ts";

export interface DeskQuery {
  limit?: number;
  offset?: number;
  /** Also closed and deferred findings, after the rest, and holds that the person has voted on. */
  all?: boolean;
  /** One row for the many calls of a batch, unless `all` are wanted. */
  batches?: boolean;
}

/** Enough to rank a row. The item itself is loaded only if the row makes the page. */
interface Candidate {
  id: string;
  score: number;
  firstSeen: number;
  isAway?: boolean;
  item?: Item;
}

async function heldCalls(
  context: Context,
  person: string,
  now: number,
  all = false,
) {
  const { ledger, config } = context;
  const open = await ledger.getMany(holds, await ledger.ids(OPEN_HOLDS));
  const peopleOf = all ? decidersOf : awaitedFor;
  return open
    .filter((hold) => asOf(hold, now).state.status === "pending")
    .filter((hold) => peopleOf(hold, config.team, now).includes(person))
    .map((hold): CallItem => itemOfHold(hold, now));
}

/** Names each call's batch. With `asOne`, the most urgent of many stands for them all. */
async function inBatches(context: Context, items: CallItem[], asOne: boolean) {
  const ids = await Promise.all(items.map(({ id }) => batchIdOf(context, id)));
  const groups = new Map<string | undefined, CallItem[]>();
  for (const [index, item] of items.entries()) {
    const batch = ids[index];
    const group = groups.get(batch) ?? [];
    groups.set(batch, group);
    group.push(batch ? { ...item, batch } : item);
  }
  return [...groups].flatMap(([batch, group]): CallItem[] => {
    if (!asOne || !batch || group.length <= FIRST_FEW) return group;
    const [top] = group.sort(byRank);
    if (!top) return [];
    const preview = `batch of ${group.length} calls`;
    return [{ ...top, id: batch, preview, title: `${top.tool} (${preview})` }];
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
  const { entries, size } = await context.ledger.head(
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

/** A person's ranked desk, for the product's own use: it checks nobody's authority. */
export async function deskOf(
  context: Context,
  person: string,
  { limit = 20, offset = 0, all, batches }: DeskQuery = {},
): Promise<DeskPage> {
  const now = context.now();
  const [calls, woken, groups] = await Promise.all([
    heldCalls(context, person, now, all).then((items) =>
      inBatches(context, items, Boolean(batches && !all)),
    ),
    justWoken(context, person, now),
    rankGroupsFor(context, person, all),
  ]);
  const depth = offset + limit + woken.length;
  const tops = await Promise.all(
    groups.map((one) => topOf(context, one, depth, now)),
  );

  const candidates = new Map<string, Candidate>();
  for (const one of tops.flatMap((top) => top.candidates))
    candidates.set(one.id, one);
  for (const item of [...calls, ...woken])
    candidates.set(item.id, { ...item, item });
  const page = [...candidates.values()]
    .sort((a, b) => Number(!!a.isAway) - Number(!!b.isAway) || byRank(a, b))
    .slice(offset, offset + limit);
  const items = await Promise.all(
    page.map(async ({ id, item }) => {
      const finding = item ? undefined : await context.ledger.get(findings, id);
      return finding ? itemOfFinding(finding, now) : item;
    }),
  );

  const filed = tops.reduce((sum, top) => sum + top.size, 0);
  return {
    items: items.filter((item) => item !== undefined),
    total: calls.length + filed + (all ? 0 : woken.length),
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
