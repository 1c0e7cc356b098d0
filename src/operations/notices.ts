import { randomUUID } from "node:crypto";
import type { Notice } from "../desk/notice.ts";
import type { Finding } from "../findings/finding.ts";
import type { Transaction } from "../ledger/transaction.ts";
import { sideTable } from "../ledger/views/table.ts";
import { quietUntil } from "../team/quiet.ts";
import { audienceOf } from "../team/team.ts";
import type { Context } from "./context.ts";
import { forEachSettled } from "./for-each-settled.ts";

const heldBack = sideTable<{ person: string; notice: Notice }>("held-back");

const NAMED_IN_ALERT = 20;

/** Makes a DM due: now, or after the person's quiet hours unless it concerns a P0. False if they have no chat. */
export function notify(
  context: Context,
  tx: Transaction,
  name: string,
  notice: Notice,
  isP0 = false,
): boolean {
  const person = context.config.team.people.get(name);
  if (!person || Object.keys(person.chatIds).length === 0) return false;
  const at = context.now();
  if (isP0 || quietUntil(person, at) === undefined) {
    tx.emit({ type: "notice.due", at, person: name, notice });
  } else {
    // One digest stands for all that fell in the night.
    const id = notice.kind === "digest" ? `digest ${name}` : randomUUID();
    tx.put(heldBack, id, { person: name, notice });
  }
  return true;
}

/** One message for each person, however many new P0s there are. */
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
    const named = ids.slice(0, NAMED_IN_ALERT);
    const notice = {
      kind: "alert",
      findings: named,
      total: ids.length,
    } as const;
    notify(context, tx, person, notice, true);
  }
}

/** A digest that is due now makes one from the night needless. */
export function dropHeldBackDigest(tx: Transaction, person: string): void {
  tx.put(heldBack, `digest ${person}`, undefined);
}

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
