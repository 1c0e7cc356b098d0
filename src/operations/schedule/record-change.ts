// Records a new version of the policy or the team file, and what it changed, once among all processes.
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
  /** The versions that it has lately replaced, each with the time. */
  replaced: [hash: string, at: number][];
  /** It is one of those, brought back by a process that may only have been slow to get the new file. */
  isInDoubt?: boolean;
}

/** How long a process may lag behind the others. After that, what it enforces is recorded. */
const LAG = 10 * MINUTE;
const MOST_REPLACED = 20;

const heads = sideTable<Head>("config-heads");
/** Apart from its head, which guards it, since it can be large and is needed only at a change. */
const outlines = sideTable<unknown>("config-outlines");

/** The new version is in force already, so it is recorded even if another release's outline cannot be read. */
function differences({ log }: Context, compare: () => Change[]): Change[] {
  try {
    return compare();
  } catch (err) {
    const text = "the file cannot be compared with its last version";
    log.error({ err }, text);
    return [{ text, loosens: "maybe" }];
  }
}

/** A new release can read the same text differently, and the next edit must be compared with what was in force. */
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

/** `held` is the version that this process had when it last looked. Gives the one that it has now. */
export async function recordChange<Outline>(
  context: Context,
  tx: Transaction,
  file: ConfigFile<Outline>,
  held: string | undefined,
): Promise<{ hash: string; isLagging?: boolean }> {
  const { name } = file;
  const [head, recorded] = await Promise.all([
    tx.get(heads, name),
    tx.get(fileHashes, `${name}.changed`),
  ]);
  const { config } = context;
  const [hash, at] = [file.hashOf(config), context.now()];
  if (head?.hash === hash && recorded === hash) {
    if (held === undefined) await refreshOutline(context, tx, file);
    return { hash };
  }

  const lately = head?.replaced.filter(([, since]) => at - since < LAG) ?? [];
  const isBack = lately.some(([old]) => old === hash);
  const sawHead = held === head?.hash;
  if (isBack && held !== undefined && !sawHead) {
    return { hash, isLagging: true };
  }

  const outline = file.outlineOf(config);
  const isNew = head && head.hash !== hash;
  const before = isNew && (await context.ledger.get(outlines, name));
  const changes: Changes | undefined = before
    ? bounded(
        differences(context, () =>
          file.compare(before as Outline, outline, config),
        ),
      )
    : undefined;
  if (head || recorded !== hash) {
    tx.emit({ ...file.eventOf(config, at), changes });
  }
  const replaced: Head["replaced"] = isNew ? [...lately, [head.hash, at]] : [];
  tx.put(outlines, name, outline);
  tx.put(heads, name, {
    hash,
    replaced: replaced.slice(-MOST_REPLACED),
    isInDoubt: (isBack && !sawHead) || undefined,
  });
  if (head && changes) {
    const mayBeEcho = held === hash || (isBack && Boolean(head.isInDoubt));
    const edit = { name, from: head.hash, to: hash, changes, mayBeEcho };
    await raiseLoosening(context, tx, edit);
  }
  return { hash };
}
