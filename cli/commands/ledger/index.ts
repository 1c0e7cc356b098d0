// `desk ledger`. Each command's code is loaded only when it runs, so that the others start quickly.
import { type Command, Option } from "commander";
import { parseHead } from "../../../src/ledger/seal/chain.ts";

const HEAD_OPTION = [
  "--head <head>",
  "a head from `desk ledger head`, which the ledger must still contain",
  parseHead,
] as const;

const loadVerify = () => import("./verify.ts");
const loadArchive = () => import("./archive.ts");

export function addLedgerCommands(program: Command): void {
  const ledger = program
    .command("ledger")
    .description("check, seal, rebuild or archive the ledger");
  ledger
    .command("verify")
    .description("check the ledger's seal, and compare the views with it")
    .option(...HEAD_OPTION)
    .action(async (options) => (await loadVerify()).verifyLedger(options));
  ledger
    .command("rebuild")
    .description("rewrite the views from the ledger")
    .action(async (options) => (await loadVerify()).rebuildViews(options));
  ledger
    .command("head")
    .description("print the head of the seal, for keeping elsewhere")
    .action(async (options) => (await loadVerify()).printHead(options));
  ledger
    .command("reseal")
    .description("seal the ledger with a new key, after the old one is lost")
    .addOption(
      new Option(
        "--accept-changes",
        "reseal even if the seal is broken",
      ).conflicts("head"),
    )
    .option(...HEAD_OPTION)
    .action(async (options) => (await loadVerify()).resealLedger(options));
  ledger
    .command("archive")
    .description("move old events and finished holds from Redis to files")
    .option(
      "--before <when>",
      "a day, a time, or a span back such as 90d (default: the team file's keep)",
    )
    .addOption(
      new Option(
        "--lost <file>",
        "archive nothing, but go on without a file that no backup has",
      ).conflicts("before"),
    )
    .action(async (options) => (await loadArchive()).archiveCommand(options));
  ledger
    .command("settle")
    .description(
      "accept that Redis lost history: allowed calls run again, limits count only what is recorded, and the P0 finding closes",
    )
    .action(async (options) => (await loadVerify()).settle(options));
}
