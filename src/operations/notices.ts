// Direct messages other than cards: digests, P0 alerts, reminders and the like. An operation emits
// a `notice.due` event, and the worker sends the message.
import { randomUUID } from "node:crypto";
import type { Notice } from "../desk/notice.ts";
import type { Finding } from "../findings/finding.ts";
import type { Transaction } from "../ledger/transaction.ts";
import { sideTable } from "../ledger/views/table.ts";
import { quietUntil } from "../team/quiet.ts";
import { audienceOf, hasChat } from "../team/team.ts";
import type { Context } from "./context.ts";
import { forEachSettled } from "./for-each-settled.ts";

/** The notices that wait for the end of someone's quiet hours. */
const heldBack = sideTable<{ person: string; notice: Notice }>("held-back");

export const NAMED_IN_NOTICE = 20;

/** Queues a DM. Unless it is about a P0, it waits until quiet hours end. Returns false if the person has no chat id. */
export function notify(
  context: Context,
  tx: Transaction,
  name: string,
  notice: Notice,
  isP0 = false,
): boolean {
  const person = context.config.team.people.get(name);
  if (!person || !hasChat(person)) return false;
  const at = context.now();
  if (isP0 || quietUntil(person, at) === undefined) {
    tx.emit({ type: "notice.due", at, person: name, notice });
  } else {
    // A fixed id makes one digest replace all that came due during the quiet hours.
    const id = notice.kind === "digest" ? `digest ${name}` : randomUUID();
    tx.put(heldBack, id, { person: name, notice });
  }
  return true;
}

/** Tells people about new P0 findings, in one message for each person. */
export function alert(
  context: Context,
  tx: Transaction,
  findings: Finding[],
): void {
  const byPerson = new Map<string, string[]>();
  for (const { id, report } of findings) {
    for (const person of audienceOf(context.config.team, report.for)) {
      const ids = byPerson.get(person) ?? [];
      byPerson.set(person, ids);
      ids.push(id);
    }
  }
  for (const [person, ids] of byPerson) {
    const named = {
      findings: ids.slice(0, NAMED_IN_NOTICE),
      total: ids.length,
    };
    notify(context, tx, person, { kind: "alert", ...named }, true);
  }
}

/** A digest that is sent now replaces one that quiet hours held back. */
export function dropHeldBackDigest(tx: Transaction, person: string): void {
  tx.put(heldBack, `digest ${person}`, undefined);
}

/** Sends the notices whose recipients' quiet hours have ended. */
export async function releaseHeldBack(context: Context): Promise<void> {
  const all = await context.ledger.getAll(heldBack);
  await forEachSettled(all, async ([id, held]) => {
    const person = context.config.team.people.get(held.person);
    if (person && quietUntil(person, context.now()) !== undefined) return;
    await context.ledger.transact(async (tx) => {
      if (!(await tx.get(heldBack, id))) return;
      tx.put(heldBack, id, undefined);
      notify(context, tx, held.person, held.notice);
    });
  });
}
