// Sets a ledger up to wait for replicas and to notice lost history.
import { existsSync } from "node:fs";
import type { Logger } from "pino";
import { prepareDataFolder } from "../../src/config/data-folder.ts";
import type { Settings } from "../../src/config/settings.ts";
import { userFolder } from "../../src/config/user-folder.ts";
import { Durability } from "../../src/ledger/durability/durability.ts";
import { noteDataFolder } from "../../src/ledger/durability/lost-folder.ts";
import { MarkFiles } from "../../src/ledger/durability/mark-files.ts";
import { HighWaterMarks } from "../../src/ledger/durability/marks.ts";
import { Ledger } from "../../src/ledger/ledger.ts";
import { lastSealedEntry } from "../../src/ledger/seal/saved-heads.ts";
import type { Context } from "../../src/operations/context.ts";
import {
  recordHistoryLoss,
  revokeAgain,
} from "../../src/operations/oversight/history-loss.ts";
import { messageOf } from "../../src/refusal.ts";

function openMarkFiles(
  log: Logger,
  { dataDir, redisUrl }: Settings,
  address: string,
  isService: boolean,
): MarkFiles {
  try {
    // Only the service creates the data folder, so a command on another machine leaves none behind.
    if (isService && !existsSync(dataDir)) prepareDataFolder(dataDir);
    const folder = existsSync(dataDir) ? dataDir : undefined;
    return new MarkFiles(folder, address, { isEmbedded: !redisUrl });
  } catch (error) {
    log.warn(
      `This process cannot write to DESK_DATA, so once it has stopped it could not tell that Redis was restored: ${messageOf(error)}`,
    );
    return new MarkFiles(undefined, address);
  }
}

export function protectLedger(
  context: Context,
  settings: Settings,
  address: string,
  isService: boolean,
): void {
  const { ledger, keyStore, log } = context;
  const files = openMarkFiles(log, settings, address, isService);
  try {
    files.addSecondFolder(userFolder("state"));
    noteDataFolder(settings.dataDir);
  } catch (error) {
    // This is only a warning, because a container may have no home folder.
    log.warn(
      `A restore that puts DESK_DATA back exactly as it was may go unnoticed (${messageOf(error)}). Set XDG_STATE_HOME to a lasting folder that is not restored with it.`,
    );
  }
  // A loss is recorded during a history check, so recording it must not wait for one.
  const unchecked = new Ledger(ledger.redis);
  ledger.durability = new Durability(ledger.redis, address, {
    marks: new HighWaterMarks(
      files,
      async () => keyStore && lastSealedEntry(ledger, keyStore),
    ),
    fixedQuorum: settings.replicas,
    recordLoss: (loss) =>
      recordHistoryLoss({ ...context, ledger: unchecked }, loss),
    revokeAgain: (hashes) =>
      revokeAgain({ ...context, ledger: unchecked }, hashes),
  });
}
