import { asOf } from "../calls/deadlines.ts";
import type { DeskSummary } from "../desk/digest.ts";
import type { Finding } from "../desk/finding.ts";
import type { CallItem, DeskPage, FindingItem, Item } from "../desk/item.ts";
import {
  ageFactor,
  byRank,
  itemOfFinding,
  itemOfHold,
} from "../desk/ranking.ts";
import {
  audienceOf,
  nameOfShelf,
  type Shelf,
  shelvesAmong,
} from "../desk/shelves.ts";
import { shortHash } from "../hash.ts";
import { DEFERRED, findings, holds, OPEN_HOLDS } from "../ledger/views.ts";
import type { Actor } from "../team/actor.ts";
import { awaitedFor, decidersOf } from "../team/authority.ts";
import { findingFor } from "./answer-finding.ts";
import type { Desk } from "./desk.ts";
import { asPerson } from "./identify.ts";

export interface DeskQuery {
  limit?: number;
  offset?: number;
  /** Also closed and deferred findings, after the rest, and holds that the person has voted on. */
  all?: boolean;
}

/** Enough to rank a row. The item itself is loaded only if the row makes the page. */
interface Candidate {
  id: string;
  score: number;
  firstSeen: number;
  isAway?: boolean;
  item?: Item;
}

async function heldCalls(desk: Desk, person: string, now: number, all = false) {
  const { ledger, config } = desk;
  const open = await ledger.getMany(holds, await ledger.ids(OPEN_HOLDS));
  const peopleOf = all ? decidersOf : awaitedFor;
  return open
    .filter((hold) => asOf(hold, now).state.status === "pending")
    .filter((hold) => peopleOf(hold, config.team, now).includes(person))
    .map((hold): CallItem => itemOfHold(hold, now));
}

/** Findings whose deferral has just ended, which the next tick will shelve as open. */
async function justWoken(desk: Desk, person: string, now: number) {
  const { ledger, config } = desk;
  const due = await ledger.getMany(findings, await ledger.ids(DEFERRED, now));
  return due
    .filter(({ report }) =>
      audienceOf(config.team, report.for).includes(person),
    )
    .map((finding): FindingItem => itemOfFinding(finding, now));
}

async function shelvesFor(desk: Desk, person: string, all = false) {
  return shelvesAmong(await desk.ledger.indexNames()).filter(
    (shelf) =>
      (all || shelf.state !== "away") &&
      audienceOf(desk.config.team, shelf.for).includes(person),
  );
}

async function topOf(desk: Desk, shelf: Shelf, count: number, now: number) {
  const { entries, size } = await desk.ledger.head(nameOfShelf(shelf), count);
  const candidates = entries.map(([id, seen]): Candidate => {
    const firstSeen = Number(seen);
    const score = shelf.weight * ageFactor(firstSeen, now);
    return { id, score, firstSeen, isAway: shelf.state === "away" };
  });
  return { candidates, size };
}

/** A person's ranked desk, for the product's own use: it checks nobody's authority. */
export async function deskOf(
  desk: Desk,
  person: string,
  { limit = 20, offset = 0, all }: DeskQuery = {},
): Promise<DeskPage> {
  const now = desk.now();
  const [calls, woken, shelves] = await Promise.all([
    heldCalls(desk, person, now, all),
    justWoken(desk, person, now),
    shelvesFor(desk, person, all),
  ]);
  const depth = offset + limit + woken.length;
  const tops = await Promise.all(
    shelves.map((one) => topOf(desk, one, depth, now)),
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
      const finding = item ? undefined : await desk.ledger.get(findings, id);
      return finding ? itemOfFinding(finding, now) : item;
    }),
  );

  const shelved = tops.reduce((sum, top) => sum + top.size, 0);
  return {
    items: items.filter((item) => item !== undefined),
    total: calls.length + shelved + (all ? 0 : woken.length),
  };
}

/** What a digest needs to know of a whole desk, read from the shelves alone. */
export async function summariseDesk(
  desk: Desk,
  person: string,
): Promise<DeskSummary> {
  const now = desk.now();
  const loose = [
    ...(await heldCalls(desk, person, now)),
    ...(await justWoken(desk, person, now)),
  ];
  const shelves = await shelvesFor(desk, person);
  const shelved = await Promise.all(
    shelves.map((shelf) => desk.ledger.ids(nameOfShelf(shelf))),
  );
  const ids = loose.map(({ id }) => id).concat(shelved.flat());
  return {
    total: ids.length,
    pressing:
      shelves.some(({ state }) => state === "pressing") ||
      loose.some(({ severity }) => severity === "P0" || severity === "P1"),
    items: shortHash(ids.sort().join()),
  };
}

export async function readDesk(desk: Desk, actor: Actor, query?: DeskQuery) {
  const { person } = await asPerson(desk, actor);
  return deskOf(desk, person, query);
}

export async function readFinding(desk: Desk, actor: Actor, id: string) {
  const { person } = await asPerson(desk, actor);
  const stored: Finding | undefined = await desk.ledger.get(findings, id);
  return itemOfFinding(
    findingFor(desk.config.team, person, stored),
    desk.now(),
  );
}
