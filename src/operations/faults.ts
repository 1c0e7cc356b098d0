// The product's own failures, as findings from the source `desk`.
import { shorten } from "../calls/decisive.ts";
import { maskText } from "../calls/masking.ts";
import { findingId, OWN_SOURCE } from "../desk/finding.ts";
import type { Report } from "../desk/report.ts";
import { sight } from "../desk/run.ts";
import type { Transaction } from "../ledger/transaction.ts";
import { findings, findingsOf } from "../ledger/views.ts";
import type { Desk } from "./desk.ts";
import { alert } from "./notices.ts";

/** It is a P1 for the managers unless it says otherwise. `detail` should name the fix. */
export interface Fault extends Partial<Report> {
  /** The same for as long as it is the same fault: `KIND:WHICH`. */
  key: string;
  title: string;
}

export const faultId = (key: string) => findingId(OWN_SOURCE, key);

export async function raiseIn(desk: Desk, tx: Transaction, fault: Fault) {
  const { key, title, detail, ...rest } = fault;
  const report: Report = {
    title: shorten(maskText(title), 300),
    detail: detail && shorten(maskText(detail), 2000),
    severity: "P1",
    for: ["managers"],
    ...rest,
  };
  const id = faultId(key);
  const before = await tx.get(findings, id);
  const now = desk.now();
  const { events, alerts } = sight(
    [{ id, source: OWN_SOURCE, key: maskText(key), report }],
    new Map(before && [[id, before]]),
    { seenAt: now, isLatest: true },
    now,
  );
  for (const event of events) tx.emit(event);
  alert(desk, tx, alerts);
}

export async function clearIn(desk: Desk, tx: Transaction, key: string) {
  const id = faultId(key);
  if (!(await tx.get(findings, id))) return;
  tx.emit({ type: "finding.left", at: desk.now(), finding: id });
}

/** Raising a fault that stands already writes nothing. */
export function raiseFault(desk: Desk, fault: Fault): Promise<void> {
  return desk.ledger.transact((tx) => raiseIn(desk, tx, fault));
}

/** Clearing a fault that does not stand writes nothing. */
export function clearFault(desk: Desk, key: string): Promise<void> {
  return desk.ledger.transact((tx) => clearIn(desk, tx, key));
}

export async function standingFaults({ ledger }: Desk) {
  return ledger.getMany(findings, await ledger.ids(findingsOf(OWN_SOURCE)));
}

/** Makes these the only faults whose key begins with `prefix`. */
export async function setFaults(desk: Desk, prefix: string, faults: Fault[]) {
  const wanted = new Set(faults.map(({ key }) => faultId(key)));
  for (const { id, key } of await standingFaults(desk)) {
    if (key.startsWith(prefix) && !wanted.has(id)) await clearFault(desk, key);
  }
  for (const fault of faults) await raiseFault(desk, fault);
}
