import { setTimeout as sleep } from "node:timers/promises";
import { describeEdits } from "../../../src/calls/edit.ts";
import type { CallRow } from "../../../src/reports/call-rows.ts";
import type { ChangeRow } from "../../../src/reports/change-rows.ts";
import { type Output, printRows } from "../../terminal/print.ts";
import { type Filters, withSource } from "./source.ts";

const FOLLOW_EVERY = 500;

export const clockOf = (at: string) => `${at.slice(0, 19)}Z`;

export function describeCall({ agent, tool, preview }: CallRow): string {
  return `${agent} ${tool}${preview && ` (${preview})`}`;
}

export const indented = (line: string) => `    ${line}`;

function linesOf(row: CallRow | ChangeRow): string[] {
  if ("changed" in row) {
    const heading = `${clockOf(row.at)}  the ${row.changed} file changed`;
    return [heading, ...row.changes.map(indented)];
  }
  const by = row.decided_by?.length
    ? `, ${row.grant ? "granted" : "decided"} by ${row.decided_by.join(", ")}`
    : "";
  const edits = row.edits ? `, who edited ${describeEdits(row.edits, 60)}` : "";
  const hold = row.id ? `  ${row.id} ${row.status}${by}${edits}` : "";
  return [
    `${clockOf(row.at)}  ${row.verdict.padEnd(5)}  ${describeCall(row)}  ${row.place}${hold}`,
  ];
}

export function showLog(options: Filters & Output & { follow?: boolean }) {
  return withSource(async (source) => {
    let isStopped = !options.follow;
    const stop = () => {
      isStopped = true;
    };
    // Programs that read the JSON take each line for a call.
    const read = options.json ? source.log : source.logWithChanges;
    let after: string | undefined;
    for (;;) {
      for await (const batch of read({ ...options, after })) {
        if ("end" in batch) after = batch.end;
        else await printRows(options, batch, linesOf);
      }
      if (isStopped) return;
      // Leaving in good order stops the embedded Redis, if nothing else uses it.
      process.once("SIGINT", stop).once("SIGTERM", stop);
      await sleep(FOLLOW_EVERY);
      process.off("SIGINT", stop).off("SIGTERM", stop);
    }
  });
}
