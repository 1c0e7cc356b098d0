import {
  type DigestLog,
  dueSlot,
  isWorthSending,
  localDate,
  predates,
} from "../desk/digest.ts";
import { notes } from "../ledger/table.ts";
import type { Actor } from "../team/actor.ts";
import { isManager } from "../team/authority.ts";
import type { Person } from "../team/team.ts";
import type { Desk } from "./desk.ts";
import { forEachApart } from "./for-each-apart.ts";
import { asPerson } from "./identify.ts";
import { dropHeldBackDigest, notify } from "./notices.ts";
import { summariseDesk } from "./read-desk.ts";

/** By person. It is the guard that keeps several workers to one digest a slot. */
const digestLogs = notes<DigestLog>("digests");

function settleSlot(desk: Desk, person: Person): Promise<void> {
  return desk.ledger.transact(async (tx) => {
    const log = (await tx.get(digestLogs, person.name)) ?? {};
    const now = desk.now();
    const slot = dueSlot(person, log, now);
    if (!slot) return;
    let { sent } = log;
    const summary = await summariseDesk(desk, person.name);
    if (!predates(slot, log, now) && isWorthSending(summary, log, slot)) {
      dropHeldBackDigest(tx, person.name);
      notify(desk, tx, person.name, { kind: "digest" });
      sent = { date: slot.date, items: summary.items };
    }
    tx.note(digestLogs, person.name, { slot, sent });
  });
}

export async function sendDueDigests(desk: Desk): Promise<void> {
  const people = desk.config.team.people.values();
  await forEachApart(people, (person) => settleSlot(desk, person));
}

function sendNow(desk: Desk, person: Person): Promise<boolean> {
  return desk.ledger.transact(async (tx) => {
    const log = await tx.get(digestLogs, person.name);
    const { total, items } = await summariseDesk(desk, person.name);
    if (total === 0 || !notify(desk, tx, person.name, { kind: "digest" })) {
      return false;
    }
    const sent = { date: localDate(person, desk.now()), items };
    tx.note(digestLogs, person.name, { ...log, sent });
    return true;
  });
}

/** A manager sends everyone's digest, anyone else their own. Returns who is getting one. */
export async function sendDigestsNow(
  desk: Desk,
  actor: Actor,
): Promise<string[]> {
  const { person: caller } = await asPerson(desk, actor);
  const { team } = desk.config;
  const sentTo: string[] = [];
  for (const person of team.people.values()) {
    const isMeant = person.name === caller || isManager(team, caller);
    if (isMeant && person.digest.length > 0 && (await sendNow(desk, person))) {
      sentTo.push(person.name);
    }
  }
  return sentTo;
}
