// Records a new version of the policy or the team file, and what it changed. Every process calls this
// with the version that it has loaded, and the change is recorded once.
import { bounded, type Change, type Changes } from "../../changes/change.ts";
import type { Config } from "../../config/config.ts";
import type { ConfigEvent } from "../../ledger/events.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { sideTable } from "../../ledger/views/table.ts";
import { fileHashes } from "../../ledger/views/views.ts";
import { MINUTE } from "../../time/duration.ts";
import type { Context } from "../context.ts";
import { raiseLoosening } from "../findings/loosenings.ts";

/** One of the two files. An outline is all that a version means, as data with no secret in it. */
export interface ConfigFile<Outline> {
  name: "policy" | "team";
  hashOf(config: Config): string;
  outlineOf(config: Config): Outline;
  compare(before: Outline, after: Outline, config: Config): Change[];
  eventOf(config: Config, at: number): ConfigEvent;
}

/** The version that was recorded last. */
interface Head {
  hash: string;
  /** The versions that were in force shortly before it, each with the time that it was replaced. */
  replaced: [hash: string, at: number][];
  /** It is a replaced version, recorded again by a process that may only have been slow to get the new file. */
  isInDoubt?: boolean;
}

/** How long a process may lag behind the others. After that, what it enforces is recorded. */
const MAX_LAG_MS = 10 * MINUTE;
const MAX_REPLACED = 20;

const heads = sideTable<Head>("config-heads");
/** An outline can be large, so it is stored apart from its head and read only on a change. Reading the head guards both. */
const outlines = sideTable<unknown>("config-outlines");

/** The new version is in force already, so it is recorded even if another release's outline cannot be read. */
async function changesSinceStored<Outline>(
  { ledger, log, config }: Context,
  file: ConfigFile<Outline>,
  outline: Outline,
): Promise<Changes | undefined> {
  const stored = await ledger.get(outlines, file.name);
  if (!stored) return undefined;
  try {
    return bounded(file.compare(stored as Outline, outline, config));
  } catch (err) {
    const text = "the file cannot be compared with its last version";
    log.error({ err }, text);
    return bounded([{ text, loosens: "maybe" }]);
  }
}

/** A new release may read the same file differently, and the next edit must be compared with what is really in force. */
async function refreshOutline<Outline>(
  { config, ledger }: Context,
  tx: Transaction,
  file: ConfigFile<Outline>,
): Promise<void> {
  const outline = file.outlineOf(config);
  const stored = await ledger.get(outlines, file.name);
  if (JSON.stringify(stored) !== JSON.stringify(outline)) {
    tx.put(outlines, file.name, outline);
  }
}

/** `previous` is the hash that this process had at its last call, if any. Returns the hash that it has now. */
export async function recordChange<Outline>(
  context: Context,
  tx: Transaction,
  file: ConfigFile<Outline>,
  previous: string | undefined,
): Promise<{ hash: string; isLagging?: boolean }> {
  const { name } = file;
  const [head, recorded] = await Promise.all([
    tx.get(heads, name),
    tx.get(fileHashes, `${name}.changed`),
  ]);
  const { config } = context;
  const [hash, at] = [file.hashOf(config), context.now()];
  if (head?.hash === hash && recorded === hash) {
    if (previous === undefined) await refreshOutline(context, tx, file);
    return { hash };
  }

  const recent =
    head?.replaced.filter(([, since]) => at - since < MAX_LAG_MS) ?? [];
  const isReplaced = recent.some(([old]) => old === hash);
  const hadHead = previous === head?.hash;
  // A running process that still has a replaced version, and never had the new one, is only slow.
  if (isReplaced && previous !== undefined && !hadHead) {
    return { hash, isLagging: true };
  }

  const outline = file.outlineOf(config);
  const isNew = head && head.hash !== hash;
  const changes = isNew
    ? await changesSinceStored(context, file, outline)
    : undefined;
  // A ledger from before outlines were stored has no head, but may already have this version's event.
  if (head || recorded !== hash) {
    tx.emit({ ...file.eventOf(config, at), changes });
  }
  const replaced: Head["replaced"] = isNew ? [...recent, [head.hash, at]] : [];
  tx.put(outlines, name, outline);
  tx.put(heads, name, {
    hash,
    replaced: replaced.slice(-MAX_REPLACED),
    isInDoubt: (isReplaced && !hadHead) || undefined,
  });
  if (head && changes) {
    const mayBeRepeat =
      previous === hash || (isReplaced && Boolean(head.isInDoubt));
    const edit = { name, from: head.hash, to: hash, changes, mayBeRepeat };
    await raiseLoosening(context, tx, edit);
  }
  return { hash };
}
