import { setTimeout as sleep } from "node:timers/promises";
import { describeEdits } from "../../../src/calls/edit.ts";
import type { CallRow, ChangeRow } from "../../../src/reports/call-rows.ts";
import {
  type Lines,
  type Output,
  prefixed,
  printStream,
} from "../../terminal/print.ts";
import { describeCall, withoutMillis } from "./rows.ts";
import { type Filters, withSource } from "./source.ts";

const POLL_INTERVAL_MS = 500;

function linesOf(row: CallRow | ChangeRow): Lines {
  if ("changed" in row) {
    const heading = `${withoutMillis(row.at)}  the ${row.changed} file changed`;
    return [heading, prefixed("    ", row.changes)];
  }
  const by = row.decided_by?.length
    ? `, ${row.grant ? "granted" : "decided"} by ${row.decided_by.join(", ")}`
    : "";
  const edits = row.edits ? `, who edited ${describeEdits(row.edits, 60)}` : "";
  const hold = row.id
    ? `  ${row.id} ${row.status ?? "unknown"}${by}${edits}`
    : "";
  return `${withoutMillis(row.at)}  ${row.verdict.padEnd(5)}  ${describeCall(row)}  ${row.place}${hold}`;
}

export function showLog(options: Filters & Output & { follow?: boolean }) {
  return withSource(async (source) => {
    let isStopped = !options.follow;
    const stop = () => {
      isStopped = true;
    };
    // The JSON has no rows for edits of the files, since programs take each line for a call.
    const changes = options.json ? undefined : "true";
    let after: string | undefined;
    async function* newRows() {
      for await (const line of source.log({ ...options, changes, after })) {
        if ("end" in line) after = line.end;
        else yield line;
      }
    }
    for (;;) {
      await printStream(options, newRows(), linesOf);
      if (isStopped) return;
      // A signal ends the loop and not the process, so that the embedded Redis is stopped cleanly.
      process.once("SIGINT", stop).once("SIGTERM", stop);
      await sleep(POLL_INTERVAL_MS);
      process.off("SIGINT", stop).off("SIGTERM", stop);
    }
  });
}
