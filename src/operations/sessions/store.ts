// The stored sessions, and the desk item of one that stops while its person is away.

import { randomUUID } from "node:crypto";
import { findingId, isOnDesk } from "../../findings/finding.ts";
import type { Records } from "../../ledger/ledger.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { sideTable } from "../../ledger/views/table.ts";
import { findings } from "../../ledger/views/views.ts";
import {
  hasStopped,
  itemOfSession,
  RECENTLY_STOPPED_MS,
  SESSIONS_SOURCE,
  type Session,
} from "../../sessions/session.ts";
import { isOver } from "../../team/away.ts";
import { shortHash } from "../../text/hash.ts";
import { DAY } from "../../time/duration.ts";
import type { Agent } from "../access/identify.ts";
import { readAbsences } from "../access/in-force.ts";
import type { Context } from "../context.ts";
import { ownerOf } from "../findings/owners.ts";
import { forEachSettled } from "../for-each-settled.ts";

export const sessions = sideTable<Session>("agent-sessions");

const KEPT_FOR_MS = 30 * DAY;

export const sessionKey = (agent: Agent, id: string) =>
  shortHash(`${ownerOf(agent)} ${id}`);

export async function isAway(records: Records, now: number, person?: string) {
  const absences = await readAbsences(records);
  return absences.some((one) => one.person === person && !isOver(one, now));
}

/** Takes the session's item off the desk. A reply that the session has not had yet stays. */
export async function withoutItem(
  tx: Transaction,
  session: Session,
  at: number,
): Promise<Session> {
  const item = session.item && (await tx.get(findings, session.item));
  if (!item || item.answer?.action === "resolve")
    return { ...session, item: undefined };
  if (item.present) tx.emit({ type: "finding.left", at, finding: item.id });
  const awaits = session.awaits.filter((id) => id !== item.id);
  return { ...session, item: undefined, awaits };
}

/** Makes, rewords or removes the session's item, as its state and its person's absence call for. */
export async function withItemUpdated(
  tx: Transaction,
  session: Session,
  at: number,
): Promise<Session> {
  const { person, since } = session;
  if (!person || !(await isAway(tx, at, person)))
    return withoutItem(tx, session, at);
  const report = itemOfSession(session, person);
  const known = session.item && (await tx.get(findings, session.item));
  const isDue = known
    ? isOnDesk(known, at) && known.report.detail !== report.detail
    : hasStopped(session) && at - since < RECENTLY_STOPPED_MS && !session.item;
  if (!isDue) return session;
  const id = session.item ?? findingId(SESSIONS_SOURCE, randomUUID());
  const about = { finding: id, source: SESSIONS_SOURCE, key: id, report };
  tx.emit({ type: "finding.reported", at, seenAt: at, ...about });
  return { ...session, item: id, awaits: [...new Set(session.awaits).add(id)] };
}

/** Writes only if the session has changed. Without `after`, it is deleted. */
export function saveSession(
  tx: Transaction,
  key: string,
  before: Session | undefined,
  after: Session | undefined,
): void {
  if (JSON.stringify(before) !== JSON.stringify(after))
    tx.put(sessions, key, after);
}

async function forget(tx: Transaction, { awaits }: Session, at: number) {
  for (const id of awaits) {
    const finding = await tx.get(findings, id);
    if (finding?.present && finding.source === SESSIONS_SOURCE)
      tx.emit({ type: "finding.left", at, finding: id });
  }
  return undefined;
}

/** Brings every session's item up to date with who is away, and forgets old sessions. */
export async function reviewSessions(context: Context): Promise<void> {
  const { ledger } = context;
  const keys = [...(await ledger.getAll(sessions)).keys()];
  await forEachSettled(keys, (key) =>
    ledger.transactInBackground(async (tx) => {
      const before = await tx.get(sessions, key);
      if (!before) return;
      const at = context.now();
      const keptFor = before.awaits.length > 0 ? KEPT_FOR_MS : DAY;
      const review = at - before.since > keptFor ? forget : withItemUpdated;
      saveSession(tx, key, before, await review(tx, before, at));
    }),
  );
}
