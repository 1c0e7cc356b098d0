import {
  type DigestLog,
  dueSlot,
  isBeforeJoining,
  isWorthSending,
  localDate,
} from "../../desk/digest.ts";
import { sideTable } from "../../ledger/views/table.ts";
import type { Actor } from "../../team/actor.ts";
import { isManager, type Person } from "../../team/team.ts";
import { asPerson } from "../access/identify.ts";
import { readTeam } from "../access/in-force.ts";
import type { Context } from "../context.ts";
import { forEachSettled } from "../for-each-settled.ts";
import { dropHeldBackDigest, notify } from "../notices.ts";
import { summariseDesk } from "./read.ts";

/**
 * Keyed by person. Each transaction reads and writes it, so several workers still send one digest
 * per slot.
 */
const digestLogs = sideTable<DigestLog>("digests");

function sendIfDue(context: Context, person: Person): Promise<void> {
  return context.ledger.transact(async (tx) => {
    const log = (await tx.get(digestLogs, person.name)) ?? {};
    const now = context.now();
    const slot = dueSlot(person, log, now);
    if (!slot) return;
    let { sent } = log;
    const summary = await summariseDesk(context, person.name);
    if (
      !person.away &&
      !isBeforeJoining(slot, log, now) &&
      isWorthSending(summary, log, slot)
    ) {
      dropHeldBackDigest(tx, person.name);
      notify(context, tx, person.name, { kind: "digest" });
      sent = { date: slot.date, items: summary.items };
    }
    tx.put(digestLogs, person.name, { slot, sent });
  });
}

export async function sendDueDigests(context: Context): Promise<void> {
  const people = (await readTeam(context)).people.values();
  await forEachSettled(people, (person) => sendIfDue(context, person));
}

function sendNow(context: Context, person: Person): Promise<boolean> {
  return context.ledger.transact(async (tx) => {
    const log = await tx.get(digestLogs, person.name);
    const { total, items } = await summariseDesk(context, person.name);
    if (total === 0 || !notify(context, tx, person.name, { kind: "digest" })) {
      return false;
    }
    const sent = { date: localDate(person, context.now()), items };
    tx.put(digestLogs, person.name, { ...log, sent });
    return true;
  });
}

/** A manager sends everyone's digest, anyone else their own. Returns who is getting one. */
export async function sendDigestsNow(
  context: Context,
  actor: Actor,
): Promise<string[]> {
  const { person: caller } = await asPerson(context, actor);
  const { team } = context.config;
  const sentTo: string[] = [];
  for (const person of team.people.values()) {
    if (person.name !== caller && !isManager(team, caller)) continue;
    if (person.digest.length === 0) continue;
    if (await sendNow(context, person)) sentTo.push(person.name);
  }
  return sentTo;
}
