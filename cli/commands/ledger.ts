import type { Command } from "commander";
import type { Difference } from "../../src/ledger/replay.ts";
import { JSON_OPTION, type Output, print } from "../terminal/print.ts";
import { addArchiveCommand } from "./archive.ts";

const SHOWN = 20;

interface Result {
  events: number;
  mended?: number;
  differences: Omit<Difference, "steps">[];
}

function linesOf({ events, mended, differences }: Result): string[] {
  const done = mended === undefined ? "" : ` Mended ${mended} entries.`;
  if (differences.length === 0) {
    return [`The views match the ledger's ${events} events.${done}`];
  }
  return [
    ...differences
      .slice(0, SHOWN)
      .map(({ key, id, problem }) => `${key} ${id}: ${problem}`),
    `${differences.length} entries differ from the ledger's ${events} events.${done} Run \`desk ledger rebuild\`.`,
  ];
}

async function replay(how: "verify" | "rebuild", options: Output) {
  const { withContext } = await import("../service/open.ts");
  const replaying = await import("../../src/ledger/replay.ts");
  const found = await withContext(({ ledger }) => replaying[how](ledger));
  const differences = found.differences.map(
    ({ steps: _steps, ...rest }) => rest,
  );
  const ok = differences.length === 0;
  print(options, { ok, ...found, differences }, linesOf);
  if (!ok) process.exitCode = 1;
}

async function settle(options: Output) {
  const { withContext } = await import("../service/open.ts");
  const { settleRewind } = await import(
    "../../src/operations/oversight/rewind.ts"
  );
  print(
    options,
    { settled: await withContext(settleRewind) },
    ({ settled }) => [
      settled
        ? "Settled. Limits count what the ledger has, and no more."
        : "There is nothing to settle.",
    ],
  );
}

export function addLedgerCommands(program: Command): void {
  const ledger = program
    .command("ledger")
    .description("check, rebuild or archive the ledger");
  ledger
    .command("verify")
    .description("replay the ledger and compare it with the views")
    .option(...JSON_OPTION)
    .action((options: Output) => replay("verify", options));
  ledger
    .command("rebuild")
    .description("rewrite the views from the ledger")
    .option(...JSON_OPTION)
    .action((options: Output) => replay("rebuild", options));
  addArchiveCommand(ledger);
  ledger
    .command("settle")
    .description(
      "accept that history went back: limits count only what is recorded, and the P0 goes",
    )
    .option(...JSON_OPTION)
    .action(settle);
}
