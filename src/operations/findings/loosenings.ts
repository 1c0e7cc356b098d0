// A change that loosens the policy or the team, as an item on the managers' desk.
import {
  type Change,
  type Changes,
  lineOf,
  restOf,
} from "../../changes/change.ts";
import { LOOSENING } from "../../findings/finding.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { sideTable } from "../../ledger/views/table.ts";
import { faults } from "../../ledger/views/views.ts";
import { shortHash } from "../../text/hash.ts";
import { shorten } from "../../text/shorten.ts";
import { DAY } from "../../time/duration.ts";
import type { Context } from "../context.ts";
import { clearFaultIn, faultId, raiseFaultIn } from "./faults.ts";

export interface Edit {
  name: "policy" | "team";
  /** The hashes of the two versions. */
  from: string;
  to: string;
  changes: Changes;
  /** Processes that disagree about the file can record one edit again and again. */
  mayBeEcho: boolean;
}

const STAYS = 30 * DAY;
/** Leaves room in a finding's detail for the last two lines. */
const ROOM = 1600;
const TITLE_ROOM = 200;
const NEXT_STEP =
  "If this was meant, resolve it. If not, change the file back. The audit has the whole change.";

/** By edit: the keys of its items, one for each time that it was made, and when they leave. */
const raised = sideTable<{ keys: string[]; until: number }>("loosenings");

function titleOf({ name, changes }: Edit): string {
  const file = name === "team" ? "team file" : name;
  const deed = changes.loosen > 0 ? "was loosened" : "may have been loosened";
  const count = changes.loosen + changes.mayLoosen;
  // A list in a terminal shows the title alone.
  const what =
    count > 1
      ? ` by ${count} changes`
      : `: ${shorten(changes.listed[0]?.text ?? "", TITLE_ROOM)}`;
  return `The ${file} ${deed}${what}`;
}

function detailOf({ changes }: Edit): string {
  const shown: Change[] = [];
  let length = 0;
  for (const change of changes.listed) {
    length += lineOf(change).length + 1;
    if (!change.loosens || length > ROOM) break;
    shown.push(change);
  }
  return [...shown.map(lineOf), restOf(changes, shown), NEXT_STEP]
    .filter(Boolean)
    .join("\n");
}

export async function raiseLoosening(
  context: Context,
  tx: Transaction,
  edit: Edit,
): Promise<void> {
  const { name, from, to, changes, mayBeEcho } = edit;
  if (changes.loosen + changes.mayLoosen === 0) return;
  const id = `${name}:${shortHash(from + to).slice(0, 12)}`;
  const at = context.now();
  const { keys = [] } = (await tx.get(raised, id)) ?? {};
  if (keys.length === 0 || !mayBeEcho) {
    const key = `${LOOSENING}:${id}:${keys.length + 1}`;
    keys.push(key);
    const words = { title: titleOf(edit), detail: detailOf(edit) };
    await raiseFaultIn(context, tx, { key, kind: LOOSENING, ...words });
  }
  tx.put(raised, id, { keys, until: at + STAYS });
}

/** They are news, and the record keeps what they said. One that is deferred gets its time after it is back. */
export async function clearOldLoosenings(context: Context): Promise<void> {
  for (const id of (await context.ledger.getAll(raised)).keys()) {
    await context.ledger.transact(async (tx) => {
      const note = await tx.get(raised, id);
      if (!note) return;
      const items = await Promise.all(
        note.keys.map((key) => tx.get(faults, faultId(key))),
      );
      const back = Math.max(...items.map((one) => one?.answer?.until ?? 0));
      if (back > 0 && back + STAYS > note.until) {
        tx.put(raised, id, { ...note, until: back + STAYS });
      } else if (note.until <= context.now()) {
        for (const key of note.keys) await clearFaultIn(context, tx, key);
        tx.put(raised, id, undefined);
      }
    });
  }
}
