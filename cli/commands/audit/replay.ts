import { Simulation } from "../../../src/gate/verdict/simulation.ts";
import { limitsOf } from "../../../src/grants/limits.ts";
import { iso } from "../../../src/holds/answer.ts";
import { readTextFile } from "../../../src/input/text-file.ts";
import { parsePolicy } from "../../../src/policy/file/load.ts";
import type { Policy } from "../../../src/policy/policy.ts";
import { filterOf } from "../../../src/reports/query.ts";
import {
  describeChanges,
  noChanges,
  type Replayed,
  replay,
} from "../../../src/reports/replay.ts";
import { callsOf } from "../../../src/reports/stream.ts";
import { type Output, printStream } from "../../terminal/print.ts";
import { describeCall, withoutMillis } from "./rows.ts";
import { type Filters, logQueryOf, type Source, withSource } from "./source.ts";

function linesOf({ change, was, now, place, call }: Replayed): string {
  const verdicts = `${was} -> ${now ?? "?"}`.padEnd(14);
  const denied = call.status === "denied" ? "  (a person denied it)" : "";
  return `${change.padEnd(11)}  ${verdicts}  ${withoutMillis(call.at)}  ${describeCall(call)}  ${place}${denied}`;
}

/** Limits count every agent's calls, and calls from before `--since`, so those must be replayed too. */
function widenedForLimits(filters: Filters, policy: Policy): Filters {
  const windows = limitsOf(policy).map(({ limit }) => limit.per);
  if (windows.length === 0) return filters;
  const { since = 0 } = logQueryOf(filters);
  const start = Math.max(since - Math.max(...windows), 0);
  return { since: iso(start), until: filters.until };
}

/** Replays the period, prints the calls with one kind of change, and counts the calls of every kind. */
async function printChanges(
  source: Source,
  policy: Policy,
  options: Filters & Output,
  change: Replayed["change"],
) {
  const isChosen = filterOf(logQueryOf(options));
  const simulation = new Simulation(policy);
  const counts = noChanges();
  let total = 0;
  let paused = 0;
  async function* changed() {
    const log = source.log(widenedForLimits(options, policy));
    for await (const call of callsOf(log)) {
      const replayed = replay(simulation, call);
      if (!isChosen(call)) continue;
      total++;
      if (replayed) counts[replayed.change]++;
      else paused++;
      if (replayed?.change === change) yield replayed;
    }
  }
  await printStream(options, changed(), linesOf);
  return { counts, total, paused };
}

export function showReplay(file: string, given: Filters & Output) {
  const policy = parsePolicy(readTextFile(file, file), file);
  // The log is read once for each kind of change, which saves keeping rows in memory to sort them.
  // A fixed end makes every reading cover the same calls.
  const options = { ...given, until: given.until ?? iso(Date.now()) };
  return withSource(async (source) => {
    const printOnly = (change: Replayed["change"]) =>
      printChanges(source, policy, options, change);
    const { counts, total, paused } = await printOnly("loosened");
    if (counts.tightened > 0) await printOnly("tightened");
    if (counts["cannot tell"] > 0) await printOnly("cannot tell");
    if (options.json) return;
    const leftOut =
      paused > 0 ? `, ${paused} left out, as a pause decided them` : "";
    console.log(
      `Recorded calls: ${total}. ${describeChanges(counts)}${leftOut}.`,
    );
  });
}
