// Faults are the desk's own problems, shown as findings from the source `desk`.

import { maskText } from "../../calls/masking.ts";
import { findingId, OWN_SOURCE } from "../../findings/finding.ts";
import type { Report } from "../../findings/report.ts";
import { diffFindings } from "../../findings/run.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { faults, findingsOf } from "../../ledger/views/views.ts";
import { shorten } from "../../text/shorten.ts";
import type { Context } from "../context.ts";
import { alert } from "../notices.ts";

/** By default a P1 for the managers. `detail` should say how to fix it. */
export interface Fault extends Partial<Report> {
  /** Identifies the fault, in the form `KIND:WHICH`. */
  key: string;
  title: string;
}

export const faultId = (key: string) => findingId(OWN_SOURCE, key);

export async function raiseFaultIn(
  context: Context,
  tx: Transaction,
  fault: Fault,
) {
  const { key, title, detail, ...rest } = fault;
  const report: Report = {
    title: shorten(maskText(title), 300),
    detail: detail && shorten(maskText(detail), 2000),
    severity: "P1",
    for: ["managers"],
    ...rest,
  };
  const id = faultId(key);
  const before = await tx.get(faults, id);
  const now = context.now();
  const { events, alerts } = diffFindings(
    [{ id, source: OWN_SOURCE, key: maskText(key), report }],
    new Map(before && [[id, before]]),
    { seenAt: now, isLatest: true, isAddition: true },
    now,
  );
  for (const event of events) tx.emit(event);
  alert(context, tx, alerts);
}

export async function clearFaultIn(
  context: Context,
  tx: Transaction,
  key: string,
) {
  const id = faultId(key);
  if (!(await tx.get(faults, id))) return;
  tx.emit({ type: "finding.left", at: context.now(), finding: id });
}

/** Writes nothing if the same fault is already open. */
export function raiseFault(context: Context, fault: Fault): Promise<void> {
  return context.ledger.transactInBackground((tx) =>
    raiseFaultIn(context, tx, fault),
  );
}

/** Writes nothing if the fault is not open. */
export function clearFault(context: Context, key: string): Promise<void> {
  return context.ledger.transactInBackground((tx) =>
    clearFaultIn(context, tx, key),
  );
}

export async function openFaults({ ledger }: Context) {
  return ledger.getMany(faults, await ledger.ids(findingsOf(OWN_SOURCE)));
}

/** Makes these the only faults whose key begins with `prefix`. */
export async function setFaults(
  context: Context,
  prefix: string,
  current: Fault[],
) {
  const wanted = new Set(current.map(({ key }) => faultId(key)));
  for (const { id, key } of await openFaults(context)) {
    if (key.startsWith(prefix) && !wanted.has(id))
      await clearFault(context, key);
  }
  for (const fault of current) await raiseFault(context, fault);
}
