import type { Command } from "commander";
import type { LimitStatus } from "../../src/grants/limit-status.ts";
import { formatDuration } from "../../src/time/duration.ts";
import { request } from "../service/client.ts";
import {
  columns,
  type Lines,
  type Output,
  prefixed,
  print,
} from "../terminal/print.ts";

type Limits = { limits: LimitStatus[] };

function spentLines({ spent, max, more, spent_until }: LimitStatus): Lines {
  if (spent_until)
    return `counts as spent until ${spent_until}, or \`desk ledger settle\`: the ledger's history went back`;
  if (spent.length === 0) return "nothing spent";
  const rows = spent.map((one) => [
    one.reading ?? `${one.spent} of ${max}`,
    ...one.by,
    `eases in ${formatDuration(Date.parse(one.eases_at) - Date.now())}`,
  ]);
  return [columns(rows), more > 0 && `and ${more} more`];
}

function linesOf({ limits }: Limits): Lines {
  if (limits.length === 0) return "No rule of the policy has a limit.";
  return limits.map((one) => [
    `${one.rule}: ${one.reading} (${one.place})`,
    prefixed("  ", spentLines(one)),
  ]);
}

export function addLimitsCommand(program: Command): void {
  program
    .command("limits")
    .description("show what is spent of each limit in the policy")
    .action(async (options: Output) => {
      print(options, await request<Limits>("GET", "/v1/limits"), linesOf);
    });
}
