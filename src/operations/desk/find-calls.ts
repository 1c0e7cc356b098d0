// Finds calls by their arguments: the open ones from their records, and all others from an index
// that each process keeps in memory.
import { CallIndex, isEscalated, type Readers } from "../../desk/call-index.ts";
import { type DeskFilter, matcherOf, traitsOfCall } from "../../desk/filter.ts";
import { maySee } from "../../holds/deciders.ts";
import type { Hold } from "../../holds/hold.ts";
import { UnreadableFile } from "../../ledger/archive/file.ts";
import {
  entryOf,
  isAllowedCallEvent,
  isHoldEvent,
  type RawEntry,
} from "../../ledger/events.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { keptInMemory } from "../../ledger/views/cache.ts";
import { ifReadable, STREAM_KEY } from "../../ledger/views/table.ts";
import { holdArgs } from "../../ledger/views/views.ts";
import { isManager } from "../../team/team.ts";
import { DAY } from "../../time/duration.ts";
import { type Reader, teamSeenBy } from "../access/members.ts";
import type { Context } from "../context.ts";
import type { Candidate } from "./search.ts";

const INDEXED_FOR = 366 * DAY;

export async function holdsThatFit(
  { ledger }: Context,
  holds: Hold[],
  filter: DeskFilter,
) {
  const fits = matcherOf(filter);
  const check = async (hold: Hold) => {
    const args = filter.q
      ? await ledger.get(ifReadable(holdArgs), hold.id)
      : {};
    return fits(traitsOfCall(hold, args ?? {})) ? [hold] : [];
  };
  return (await Promise.all(holds.map(check))).flat();
}

function openIndex(ledger: Ledger) {
  let index = new CallIndex();
  /** The id of the last entry that the index reflects. */
  let cursor: string | undefined;

  function follow(raw: RawEntry): void {
    const { id, event } = entryOf(raw);
    if (isHoldEvent(event) || isAllowedCallEvent(event)) index.follow(event);
    cursor = id;
  }

  return async () => {
    // The entry is gone if history was lost, and the index may then have calls that the ledger lacks.
    if (cursor && !(await ledger.hasReached(cursor))) cursor = undefined;
    if (!cursor) index = new CallIndex();
    const from = cursor ? `(${cursor}` : `${Date.now() - INDEXED_FOR}-0`;
    try {
      for await (const page of ledger.pages({ from })) page.forEach(follow);
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      // The damaged archive has its own desk item, and the calls in Redis must still be found.
      const rest = ledger.stream(STREAM_KEY, cursor ? `(${cursor}` : from);
      for await (const raw of rest) follow(raw);
    }
    return index;
  };
}

const readIndex = keptInMemory(openIndex);

/** The calls that fit the filter, waiting or not, among those that the reader may see. The newest is first. */
export async function storedCallsThatFit(
  context: Context,
  reader: Reader,
  filter: DeskFilter,
): Promise<Candidate[]> {
  const { person, at: now } = reader;
  const index = await readIndex(context.ledger);
  const everAsked = index.asked.map((asked) => ({ ...asked, openedAt: 0 }));
  const team = await teamSeenBy(context, reader, everAsked);

  function judge(readers: Readers, hasEscalated: boolean): boolean {
    if ("people" in readers)
      return isManager(team, person) || readers.people.includes(person);
    const openedAt = hasEscalated ? 0 : now;
    return maySee({ ...readers, openedAt }, team, person, now);
  }

  const judged = {
    before: new Map<Readers, boolean>(),
    after: new Map<Readers, boolean>(),
  };
  const fits = matcherOf(filter);
  const found: Candidate[] = [];
  for (const call of index.calls.values()) {
    if (!fits(call.traits)) continue;
    const { id, readers, openedAt } = call;
    const hasEscalated = isEscalated(call, now);
    const known = hasEscalated ? judged.after : judged.before;
    if (!known.has(readers)) known.set(readers, judge(readers, hasEscalated));
    if (known.get(readers) || call.covers?.includes(person))
      found.push({ id, score: 0, firstSeen: openedAt, isPast: true });
  }
  return found.reverse();
}
