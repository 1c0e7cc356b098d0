import { Rehearsal } from "../../../src/gate/verdict/rehearsal.ts";
import { limitsOf } from "../../../src/grants/limits.ts";
import { iso } from "../../../src/holds/answer.ts";
import { readTextFile } from "../../../src/input/text-file.ts";
import { parsePolicy } from "../../../src/policy/file/load.ts";
import type { Policy } from "../../../src/policy/policy.ts";
import { withoutEnd } from "../../../src/reports/batches.ts";
import { filterOf } from "../../../src/reports/query.ts";
import { type Replayed, replay } from "../../../src/reports/replay.ts";
import { type Output, printRows, textOf, write } from "../../terminal/print.ts";
import { clockOf, describeCall } from "./log.ts";
import { type Filters, logQueryOf, type Source, withSource } from "./source.ts";

const CHANGES = ["loosened", "tightened", "cannot tell"] as const;

/** Undefined stands for a call that a pause decided. */
type Batch = (Replayed | undefined)[];

const only = (change: Replayed["change"], batch: Batch) =>
  batch.filter((one): one is Replayed => one?.change === change);

/** How many bytes of one kind of change may wait for their turn. Past that, the record is read again. */
const MOST_WAITING = 32 * 1024 * 1024;

function linesOf({ change, was, now, place, call }: Replayed): string[] {
  const verdicts = `${was} -> ${now ?? "?"}`.padEnd(14);
  const denied = call.status === "denied" ? "  (a person denied it)" : "";
  return [
    `${change.padEnd(11)}  ${verdicts}  ${clockOf(call.at)}  ${describeCall(call)}  ${place}${denied}`,
  ];
}

/** Limits count every agent's calls, and those from before `--since`, so those are replayed too. */
function widened(filters: Filters, policy: Policy): Filters {
  const windows = limitsOf(policy).map(({ limit }) => limit.per);
  if (windows.length === 0) return filters;
  const { since = 0 } = logQueryOf(filters);
  const start = Math.max(since - Math.max(...windows), 0);
  return { since: iso(start), until: filters.until };
}

/** Every chosen call, replayed. */
async function* replaysOf(source: Source, policy: Policy, filters: Filters) {
  const isChosen = filterOf(logQueryOf(filters));
  const read = widened(filters, policy);
  const rehearsal = new Rehearsal(policy);
  for await (const calls of withoutEnd(source.log(read))) {
    yield calls.flatMap((call) => {
      const replayed = replay(rehearsal, call);
      return read === filters || isChosen(call) ? [replayed] : [];
    });
  }
}

/** Prints the changes in the order of their kinds, and counts every call. */
async function printChanges(
  replays: () => AsyncIterable<Batch>,
  output: Output,
) {
  const counts = {
    loosened: 0,
    tightened: 0,
    "cannot tell": 0,
    same: 0,
    paused: 0,
  };
  const [first, ...later] = CHANGES;
  const waiting = new Map(
    later.map((change) => [change, { texts: [] as Buffer[], size: 0 }]),
  );
  for await (const batch of replays()) {
    for (const one of batch) counts[one?.change ?? "paused"]++;
    await printRows(output, only(first, batch), linesOf);
    for (const [change, kept] of waiting) {
      const text = Buffer.from(textOf(output, only(change, batch), linesOf));
      if (text.length > 0) kept.texts.push(text);
      kept.size += text.length;
      if (kept.size > MOST_WAITING) waiting.delete(change);
    }
  }
  for (const change of later) {
    const kept = waiting.get(change);
    if (kept) for (const text of kept.texts) await write(text);
    else {
      for await (const batch of replays())
        await printRows(output, only(change, batch), linesOf);
    }
  }
  return counts;
}

export function showReplay(file: string, options: Filters & Output) {
  const policy = parsePolicy(readTextFile(file, file), file);
  const filters = {
    ...options,
    until: options.until ?? new Date().toISOString(),
  };
  return withSource(async (source) => {
    const replays = () => replaysOf(source, policy, filters);
    const counts = await printChanges(replays, options);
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
