// Puts an edit that loosens the policy or the team on the managers' desk, and later takes it off.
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

interface Edit {
  name: "policy" | "team";
  /** The hashes of the two versions. */
  from: string;
  to: string;
  changes: Changes;
  /** It may be an edit that is already on the desk: processes that disagree about the file record it repeatedly. */
  mayBeRepeat: boolean;
}

const LIFETIME_MS = 30 * DAY;
/** Leaves room in a finding's detail for the last two lines. */
const MAX_LISTED_LENGTH = 1600;
const MAX_TITLE_LENGTH = 200;
const NEXT_STEP =
  "If this was meant, resolve it. If not, change the file back. The audit has the whole change.";

/** For each edit: the keys of its items, one for each time that it was made, and when they expire. */
const raised = sideTable<{ keys: string[]; until: number }>("loosenings");

function titleOf({ name, changes }: Edit): string {
  const file = name === "team" ? "team file" : name;
  const verb = changes.loosen > 0 ? "was loosened" : "may have been loosened";
  const count = changes.loosen + changes.mayLoosen;
  // A list in a terminal shows the title alone.
  const what =
    count > 1
      ? ` by ${count} changes`
      : `: ${shorten(changes.listed[0]?.text ?? "", MAX_TITLE_LENGTH)}`;
  return `The ${file} ${verb}${what}`;
}

function detailOf({ changes }: Edit): string {
  const shown: Change[] = [];
  let length = 0;
  for (const change of changes.listed) {
    length += lineOf(change).length + 1;
    if (!change.loosens || length > MAX_LISTED_LENGTH) break;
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
  const { name, from, to, changes, mayBeRepeat } = edit;
  if (changes.loosen + changes.mayLoosen === 0) return;
  const id = `${name}:${shortHash(from + to).slice(0, 12)}`;
  const at = context.now();
  const { keys = [] } = (await tx.get(raised, id)) ?? {};
  if (keys.length === 0 || !mayBeRepeat) {
    const key = `${LOOSENING}:${id}:${keys.length + 1}`;
    keys.push(key);
    const words = { title: titleOf(edit), detail: detailOf(edit) };
    await raiseFaultIn(context, tx, { key, kind: LOOSENING, ...words });
  }
  tx.put(raised, id, { keys, until: at + LIFETIME_MS });
}

/** The audit keeps the change, so its item can expire. A deferred item's lifetime starts again when it returns. */
export async function clearOldLoosenings(context: Context): Promise<void> {
  for (const id of (await context.ledger.getAll(raised)).keys()) {
    await context.ledger.transact(async (tx) => {
      const note = await tx.get(raised, id);
      if (!note) return;
      const items = await Promise.all(
        note.keys.map((key) => tx.get(faults, faultId(key))),
      );
      const returnsAt = Math.max(
        ...items.map((one) => one?.answer?.until ?? 0),
      );
      if (returnsAt > 0 && returnsAt + LIFETIME_MS > note.until) {
        tx.put(raised, id, { ...note, until: returnsAt + LIFETIME_MS });
      } else if (note.until <= context.now()) {
        for (const key of note.keys) await clearFaultIn(context, tx, key);
        tx.put(raised, id, undefined);
      }
    });
  }
}
