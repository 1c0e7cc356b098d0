import { existsSync } from "node:fs";
import { prepareDataFolder } from "../../src/config/data-folder.ts";
import type { Settings } from "../../src/config/settings.ts";
import { userFolder } from "../../src/config/user-folder.ts";
import { protect } from "../../src/ledger/durability/keeper.ts";
import { noteDataFolder } from "../../src/ledger/durability/lost-folder.ts";
import { Witness } from "../../src/ledger/durability/witness.ts";
import type { KeyStore } from "../../src/ledger/seal/key-store.ts";
import { lastSealedEntry } from "../../src/ledger/seal/trail.ts";
import type { Context } from "../../src/operations/context.ts";
import {
  recordRewind,
  revokeAgain,
} from "../../src/operations/oversight/rewind.ts";
import { messageOf } from "../../src/refusal.ts";

/** A command that is run far from the service leaves no folder behind. */
function openWitness(
  { log }: Context,
  { dataDir, redisUrl }: Settings,
  address: string,
  isService: boolean,
): Witness {
  try {
    if (isService && !existsSync(dataDir)) prepareDataFolder(dataDir);
    const folder = existsSync(dataDir) ? dataDir : undefined;
    return new Witness(folder, address, { isBesideRedis: !redisUrl });
  } catch (error) {
    log.warn(
      `This process cannot write to DESK_DATA, so once it has stopped it could not tell that Redis was restored: ${messageOf(error)}`,
    );
    return new Witness(undefined, address);
  }
}

/** The desk runs without them, since a container may have no home folder. */
function keepTwins({ log }: Context, witness: Witness, dataDir: string): void {
  try {
    witness.keepTwinsIn(userFolder("state"));
    noteDataFolder(dataDir);
  } catch (error) {
    log.warn(
      `A restore that puts DESK_DATA back exactly as it was may go unnoticed (${messageOf(error)}). Set XDG_STATE_HOME to a lasting folder that is not restored with it.`,
    );
  }
}

export function protectLedger(
  context: Context & { keyStore?: KeyStore },
  settings: Settings,
  address: string,
  isService: boolean,
): void {
  const { ledger, keyStore } = context;
  const witness = openWitness(context, settings, address, isService);
  keepTwins(context, witness, settings.dataDir);
  protect(ledger, {
    address,
    witness,
    lastSealed: async () => keyStore && lastSealedEntry(ledger, keyStore),
    replicas: settings.replicas,
    recovery: {
      recordLoss: (ledger, loss) => recordRewind({ ...context, ledger }, loss),
      revokeAgain: (ledger, hashes) =>
        revokeAgain({ ...context, ledger }, hashes),
    },
  });
}
