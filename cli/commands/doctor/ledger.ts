// The checks that need a connection to the ledger's Redis.
import type { Redis } from "ioredis";
import { failed, passed } from "../../../src/config/check.ts";
import { type Config, loadConfig } from "../../../src/config/config.ts";
import type { Settings } from "../../../src/config/settings.ts";
import { iso } from "../../../src/holds/answer.ts";
import { Ledger } from "../../../src/ledger/ledger.ts";
import { KeyStore } from "../../../src/ledger/seal/key-store.ts";
import { newestOwnSeal } from "../../../src/ledger/seal/sealer.ts";
import { faults } from "../../../src/ledger/views/views.ts";
import { readPauses } from "../../../src/operations/access/in-force.ts";
import { requireRecordedFiles } from "../../../src/operations/access/roster.ts";
import { faultId } from "../../../src/operations/findings/faults.ts";
import { BROKEN_SEAL } from "../../../src/operations/oversight/seal.ts";
import { runChecks } from "./run.ts";

/** Throws if `desk start` would refuse to run because a team file or policy that the ledger records is missing. */
async function checkRecordedFiles(ledger: Ledger, settings: Settings) {
  let config: Config;
  try {
    config = loadConfig(settings);
  } catch {
    // The checks of the team file and the policy report this.
    return undefined;
  }
  await requireRecordedFiles(ledger, settings, config);
  return undefined;
}

async function checkHistory(ledger: Ledger) {
  const { rewind } = await readPauses(ledger);
  if (!rewind || rewind.isSettled) return undefined;
  return failed(
    "History",
    `It was found to have gone back at ${iso(rewind.at)}, so calls that the policy allows need approval too.`,
    "Go through `desk token list`, pause again if a pause was in force, and run `desk ledger settle`.",
  );
}

/** Checks the key, and repeats what the worker has found. Reading the whole ledger is left to `desk ledger verify`. */
async function checkSeal(ledger: Ledger, settings: Settings) {
  if (await ledger.get(faults, faultId(BROKEN_SEAL))) {
    const fix = "Run `desk ledger verify`, which says where and what to do.";
    return failed("Seal", "was found to be broken", fix);
  }
  const keyStore = new KeyStore(settings.dataDir, settings.sealKey);
  if (!(await newestOwnSeal(ledger, keyStore))) return undefined;
  return passed("Seal", `its key is in ${keyStore.source}`);
}

async function checkArchive({ archive }: Ledger) {
  if ((await archive.head()) === "") return undefined;
  await archive.check();
  return passed("Archive", `its files are in ${archive.folder}`);
}

export function checkLedger(redis: Redis, settings: Settings) {
  const ledger = new Ledger(redis, settings);
  return runChecks({
    "Team on record": () => checkRecordedFiles(ledger, settings),
    History: () => checkHistory(ledger),
    Seal: () => checkSeal(ledger, settings),
    Archive: () => checkArchive(ledger),
  });
}
