// Reads the lines of a unified diff.
import type { Range } from "../../text/range.ts";
import { counted } from "../message/message.ts";

/** One line of a diff. */
export interface Row {
  kind: "same" | "removed" | "added" | "header";
  /** Includes the leading +, - or space. */
  text: string;
  /** Its line number, if a hunk header gives one: in the old file if it is removed, or else in the new one. */
  number?: number;
  /** The words in it that changed, once `markWords` has found them. */
  changed?: Range[];
}

const HUNK = /^@@ -(\d{1,9})(?:,\d+)? \+(\d{1,9})(?:,\d+)? @@/;
const KINDS: Record<string, Row["kind"]> = {
  " ": "same",
  "": "same",
  "-": "removed",
  "+": "added",
};

/** All three lines are checked, because `--- x` alone could be a removed SQL comment. */
function startsFile(lines: string[], at: number): boolean {
  return ["--- ", "+++ ", "@@"].every((start, offset) =>
    lines[at + offset]?.startsWith(start),
  );
}

export function rowsOf(diff: string): Row[] {
  const lines = diff.split("\n");
  let next: { old: number; new: number } | undefined;
  return lines.map((text, at): Row => {
    const isFileName = startsFile(lines, at) || startsFile(lines, at - 1);
    const kind = isFileName ? undefined : KINDS[text.charAt(0)];
    if (!kind) {
      const hunk = HUNK.exec(text);
      if (hunk) next = { old: Number(hunk[1]), new: Number(hunk[2]) };
      else if (!text.startsWith("\\")) next = undefined;
      return { kind: "header", text };
    }
    if (!next) return { kind, text };
    const number = kind === "removed" ? next.old : next.new;
    if (kind !== "added") next.old++;
    if (kind !== "removed") next.new++;
    return { kind, text, number };
  });
}

/** How many unchanged lines stay on each side of a change. */
const CONTEXT = 2;

/** Removes the unchanged lines that are not near a change, and counts the characters removed. */
export function fold(diff: string): { text: string; missing: number } {
  let missing = 0;
  const text = diff.replace(/(?:^ .*(?:\n|$))+/gm, (run, at: number) => {
    const lines = run.split(/(?<=\n)/);
    const from = at === 0 ? 0 : CONTEXT;
    const to = lines.length - (run.endsWith("\n") ? CONTEXT : 0);
    if (to - from < 2) return run;
    const gap = `@@ ${counted(to - from, "unchanged line")} not shown @@`;
    const removed = lines.splice(
      from,
      to - from,
      run.endsWith("\n") ? `${gap}\n` : gap,
    );
    missing += removed.join("").length;
    return lines.join("");
  });
  return { text, missing };
}
