import { sideTable } from "../../ledger/views/table.ts";
import { holds } from "../../ledger/views/views.ts";
import { DAY, SECOND } from "../../time/duration.ts";
import type { Context } from "../context.ts";
import { archiveBefore } from "./archive.ts";

/** A first archiving can be long. It goes on in the next tick, so that a worker can stop. */
const PATIENCE = 20 * SECOND;

/** The time that the last whole run archived up to. */
const kept = sideTable<number>("kept");
const BEFORE = "before";

/** Archives what is older than the team file's `keep`: once a day, or once in each `keep` if that is shorter. */
export async function archiveWhenDue(context: Context): Promise<void> {
  const { ledger, config } = context;
  const { keep } = config.team;
  if (keep === undefined) return;
  const period = Math.min(keep, DAY);
  const before = Math.floor((context.now() - keep) / period) * period;
  if ((await ledger.get(kept, BEFORE)) === before) return;
  const moved = await archiveBefore(context, before, PATIENCE);
  if (moved.files > 0) context.log.info(moved, "archived");
  if (moved.isCutShort) return;
  await ledger.transact(async (tx) => tx.put(kept, BEFORE, before));
}

/** Throws if this process cannot tell what has moved. Once it can, this reads nothing until the next archiving. */
export async function watchArchive({ ledger }: Context): Promise<void> {
  await ledger.archive.find(holds.key, []);
}
