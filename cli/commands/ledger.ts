import type { Command } from "commander";
import type { Compared } from "../../src/ledger/replay/verify.ts";
import { JSON_OPTION, type Output, print } from "../terminal/print.ts";
import { addArchiveCommand } from "./archive.ts";
import {
  addSealCommands,
  HEAD_OPTION,
  type HeadOptions,
  linesOfSeal,
  sealReport,
} from "./seal.ts";

const SHOWN = 20;

function linesOfViews(found: Compared & { mended?: number }): string[] {
  const { events, mended, differences, unlisted = 0 } = found;
  const done = mended === undefined ? "" : ` Mended ${mended} entries.`;
  if (differences.length === 0) {
    return [`The views match the ledger's ${events} events.${done}`];
  }
  return [
    ...differences
      .slice(0, SHOWN)
      .map(({ key, id, problem }) => `${key} ${id}: ${problem}`),
    `${differences.length + unlisted} entries differ from the ledger's ${events} events.${done} Run \`desk ledger rebuild\`.`,
  ];
}

async function verifyLedger(options: HeadOptions) {
  const { withContext } = await import("../service/open.ts");
  const { verify } = await import("../../src/ledger/replay/verify.ts");
  const found = await withContext(({ ledger, keyStore }) =>
    verify(ledger, { keyStore, kept: options.head }),
  );
  const seal = sealReport(found.seal);
  const ok = seal.ok && found.differences.length === 0;
  print(options, { ok, ...found, seal }, () => [
    ...(seal.ok || seal.problem === "key" ? linesOfViews(found) : []),
    ...linesOfSeal(seal),
  ]);
  if (!ok) process.exitCode = 1;
}

async function rebuildViews(options: Output) {
  const { withContext } = await import("../service/open.ts");
  const { rebuild } = await import("../../src/ledger/replay/verify.ts");
  const found = await withContext(({ ledger, keyStore }) =>
    rebuild(ledger, { keyStore }),
  );
  const ok = found.differences.length === 0;
  print(options, { ok, ...found }, linesOfViews);
  if (!ok) process.exitCode = 1;
}

async function settle(options: Output) {
  const { withContext } = await import("../service/open.ts");
  const { settleHistoryLoss } = await import(
    "../../src/operations/oversight/history-loss.ts"
  );
  print(
    options,
    { settled: await withContext(settleHistoryLoss) },
    ({ settled }) => [
      settled
        ? "Settled. Calls that the policy allows run again, and limits count what the ledger has."
        : "There is nothing to settle.",
    ],
  );
}

export function addLedgerCommands(program: Command): void {
  const ledger = program
    .command("ledger")
    .description("check, seal, rebuild or archive the ledger");
  ledger
    .command("verify")
    .description(
      "check the ledger's seal, and compare the stored state with its events",
    )
    .option(...HEAD_OPTION)
    .option(...JSON_OPTION)
    .action(verifyLedger);
  ledger
    .command("rebuild")
    .description("rebuild the stored state from the ledger's events")
    .option(...JSON_OPTION)
    .action(rebuildViews);
  addSealCommands(ledger);
  addArchiveCommand(ledger);
  ledger
    .command("settle")
    .description(
      "accept that Redis lost recent history: allowed calls run again, limits count only what is recorded, and the P0 closes",
    )
    .option(...JSON_OPTION)
    .action(settle);
}
