import { type Replayed, replay } from "../../../src/audit/replay.ts";
import { readTextFile } from "../../../src/input/text-file.ts";
import { parsePolicy } from "../../../src/policy/load.ts";
import { type Output, printRow } from "../../terminal/print.ts";
import { clockOf, describeCall } from "./log.ts";
import { type Filters, rowsOf, withSource } from "./source.ts";

const CHANGES = ["loosened", "tightened", "cannot tell"] as const;

function linesOf({ change, was, now, place, call }: Replayed): string[] {
  const verdicts = `${was} -> ${now ?? "?"}`.padEnd(14);
  const denied = call.status === "denied" ? "  (a person denied it)" : "";
  return [
    `${change.padEnd(11)}  ${verdicts}  ${clockOf(call.at)}  ${describeCall(call)}  ${place}${denied}`,
  ];
}

/** One pass over the record for each kind of change puts them in order with nothing kept in memory. */
export function showReplay(file: string, options: Filters & Output) {
  const policy = parsePolicy(readTextFile(file, file), file);
  const filters = {
    ...options,
    until: options.until ?? new Date().toISOString(),
  };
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
      for await (const call of rowsOf(source.log(filters))) {
        const replayed = replay(policy, call);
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
