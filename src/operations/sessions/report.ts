// A hook reports what its session is doing, and is given the decisions that the session has missed.

import { maskOptional } from "../../calls/masking.ts";
import { isHoldId } from "../../desk/item.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { findings, sources } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import {
  hasEnded,
  hasStopped,
  isOutdated,
  RECENTLY_STOPPED_MS,
  type Session,
  type SessionReport,
} from "../../sessions/session.ts";
import type { Actor } from "../../team/actor.ts";
import { type Agent, asAgent } from "../access/identify.ts";
import type { Context } from "../context.ts";
import { ownerOf } from "../findings/owners.ts";
import { findOwnHold } from "../holds/read.ts";
import { markUnheard, takeNews } from "./news.ts";
import {
  saveSession,
  sessionKey,
  sessions,
  withItemUpdated,
  withoutItem,
} from "./store.ts";

/** The oldest are dropped. A new session in the project is still told of them as it starts. */
const MAX_AWAITED = 200;

export const awaiting = (session: Session, ids: string[]): Session => ({
  ...session,
  awaits: [...new Set([...session.awaits, ...ids])].slice(-MAX_AWAITED),
});

export function newSession(agent: Agent, id: string, now: number): Session {
  const names = { owner: ownerOf(agent), agent: agent.name, person: agent.for };
  return { id, ...names, state: "working", at: 0, since: now, awaits: [] };
}

function withPlace(session: Session, report: SessionReport): Session {
  const { workspace, resume = session.resume } = report;
  if (!workspace) return { ...session, resume };
  const root = maskOptional(workspace.root);
  const project = maskOptional(workspace.repository) ?? root;
  return { ...session, resume, root, project };
}

/** A listener repeats its report with every poll, which changes nothing. */
async function withReport(
  tx: Transaction,
  known: Session,
  report: SessionReport,
  now: number,
): Promise<Session> {
  const { state, at, listens } = report;
  if (state === known.state && at === known.at) return known;
  // A session that ends by itself leaves its item, with its last message, on the desk.
  const kept = state === "ended" ? known : await withoutItem(tx, known, now);
  return {
    ...withPlace(kept, report),
    state,
    at,
    listens,
    since: now,
    wasAtKeyboard:
      known.wasAtKeyboard || (state === "working" && known.item !== undefined),
    message: state === "ended" ? known.message : maskOptional(report.message),
  };
}

/** A new session takes over what the ended ones of its project still awaited. */
async function adopt({ ledger }: Context, tx: Transaction, session: Session) {
  const isLeftBehind = (other?: Session): other is Session =>
    other?.owner === session.owner &&
    other.id !== session.id &&
    other.project === session.project &&
    hasEnded(other);
  const ids: string[] = [];
  for (const [key, seen] of await ledger.getAll(sessions)) {
    const other = isLeftBehind(seen) ? await tx.get(sessions, key) : undefined;
    if (!isLeftBehind(other)) continue;
    // An item with no reply stays with it, so that it leaves the desk when that session goes on.
    const item = other.item && (await tx.get(findings, other.item));
    const own = item && !item.answer ? [item.id] : [];
    ids.push(...other.awaits.filter((id) => !own.includes(id)));
    saveSession(tx, key, other, { ...other, awaits: own });
  }
  return awaiting(session, ids);
}

async function ownItem(
  context: Context,
  tx: Transaction,
  agent: Agent,
  id: string,
) {
  if (isHoldId(id)) return (await findOwnHold(context, agent, id)).id;
  const finding = await tx.get(findings, id);
  if (finding && (await tx.get(sources, finding.source)) === ownerOf(agent))
    return id;
  throw new Refusal("not_found", "There is no such finding. Check its id.");
}

/** Whether a decision, or a reply from a person who leaves, may still come. */
const isWorthListening = (session: Session, now: number) =>
  session.listens === true &&
  hasStopped(session) &&
  (session.awaits.length > 0 || now - session.since < RECENTLY_STOPPED_MS);

export function reportSession(
  context: Context,
  actor: Actor,
  report: SessionReport,
) {
  return context.ledger.transact(async (tx) => {
    const agent = await asAgent(context, actor, tx);
    const key = sessionKey(agent, report.id);
    const before = await tx.get(sessions, key);
    const now = context.now();
    let session = before ?? newSession(agent, report.id, now);
    if (report.awaits) {
      const id = await ownItem(context, tx, agent, report.awaits);
      // It may come from a subagent, which says nothing about the session's own turn.
      session = awaiting(withPlace(session, report), [id]);
    } else if (isOutdated(report, session)) {
      return { news: [], awaits: [], isListening: false };
    } else {
      session = await withReport(tx, session, report, now);
    }

    if (report.state === "started") session = await adopt(context, tx, session);
    const canHear =
      !report.awaits && !hasEnded(report) && report.state !== "stuck";
    const { news, ended } = canHear
      ? await takeNews(context, tx, session.awaits)
      : { news: [], ended: [] as string[] };
    const awaits = session.awaits.filter((id) => !ended.includes(id));
    session = { ...session, awaits };
    if (news.length > 0)
      session = {
        ...(await withoutItem(tx, session, now)),
        state: "working",
        wasAtKeyboard: false,
      };
    for (const id of awaits.filter(isHoldId))
      await markUnheard(context, tx, id, session, id === report.awaits);
    session = await withItemUpdated(tx, session, now);

    const isOver = hasEnded(session) && session.awaits.length === 0;
    saveSession(tx, key, before, isOver ? undefined : session);
    const isListening = isWorthListening(session, now);
    return { news, awaits: session.awaits, isListening };
  });
}
