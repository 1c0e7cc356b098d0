import { existsSync } from "node:fs";
import { prepareDataFolder } from "../../src/config/data-folder.ts";
import type { Settings } from "../../src/config/settings.ts";
import { Keeper } from "../../src/ledger/failover/keeper.ts";
import { Witness } from "../../src/ledger/failover/witness.ts";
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

export function keeperFor(
  context: Context,
  settings: Settings,
  address: string,
  isService: boolean,
): Keeper {
  return new Keeper({
    redis: context.ledger.redis,
    address,
    witness: openWitness(context, settings, address, isService),
    replicas: settings.replicas,
    recovery: {
      recordLoss: (ledger, loss) => recordRewind({ ...context, ledger }, loss),
      revokeAgain: (ledger, hashes) =>
        revokeAgain({ ...context, ledger }, hashes),
    },
  });
}
