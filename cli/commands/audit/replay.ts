import { filterOf, rowsOf } from "../../../src/audit/query.ts";
import { type Replayed, replay } from "../../../src/audit/replay.ts";
import { metersOf } from "../../../src/grants/meters.ts";
import { iso } from "../../../src/holds/answer.ts";
import { readTextFile } from "../../../src/input/text-file.ts";
import { parsePolicy } from "../../../src/policy/load.ts";
import type { Policy } from "../../../src/policy/policy.ts";
import { Rehearsal } from "../../../src/verdict/rehearsal.ts";
import { type Output, printRow } from "../../terminal/print.ts";
import { clockOf, describeCall } from "./log.ts";
import { type Filters, logQueryOf, withSource } from "./source.ts";

const CHANGES = ["loosened", "tightened", "cannot tell"] as const;

function linesOf({ change, was, now, place, call }: Replayed): string[] {
  const verdicts = `${was} -> ${now ?? "?"}`.padEnd(14);
  const denied = call.status === "denied" ? "  (a person denied it)" : "";
  return [
    `${change.padEnd(11)}  ${verdicts}  ${clockOf(call.at)}  ${describeCall(call)}  ${place}${denied}`,
  ];
}

/** Limits count every agent's calls, and those from before `--since`, so those are replayed too. */
function widened(filters: Filters, policy: Policy): Filters {
  const windows = metersOf(policy).map(({ limit }) => limit.per);
  if (windows.length === 0) return filters;
  const { since = 0 } = logQueryOf(filters);
  const start = Math.max(since - Math.max(...windows), 0);
  return { since: iso(start), until: filters.until };
}

/** One pass over the record for each kind of change puts them in order with no call kept in memory. */
export function showReplay(file: string, options: Filters & Output) {
  const policy = parsePolicy(readTextFile(file, file), file);
  const filters = {
    ...options,
    until: options.until ?? new Date().toISOString(),
  };
  const isChosen = filterOf(logQueryOf(filters));
  const read = widened(filters, policy);
  return withSource(async (source) => {
    const counts = {
      loosened: 0,
      tightened: 0,
      "cannot tell": 0,
      same: 0,
      paused: 0,
    };
    for (const [pass, wanted] of CHANGES.entries()) {
      if (pass > 0 && counts[wanted] === 0) continue;
      const rehearsal = new Rehearsal(policy);
      for await (const call of rowsOf(source.log(read))) {
        const replayed = replay(rehearsal, call);
        if (read !== filters && !isChosen(call)) continue;
        if (pass === 0) counts[replayed?.change ?? "paused"]++;
        if (replayed?.change === wanted)
          await printRow(options, replayed, linesOf);
      }
    }
    if (options.json) return;
    const total = Object.values(counts).reduce((sum, count) => sum + count);
    const parts = [
      ...CHANGES.filter((change) => counts[change]).map(
        (change) => `${counts[change]} ${change}`,
      ),
      `${counts.same} unchanged`,
      ...(counts.paused
        ? [`${counts.paused} left out, as a pause decided them`]
        : []),
    ];
    console.log(`Recorded calls: ${total}. ${parts.join(", ")}.`);
  });
}
