// Shows edits and patches as diffs. Every line of the call is in them, including the unchanged
// ones.

import type { Json } from "../../input/json.ts";
import { type Range, shifted } from "../../text/range.ts";
import { exactLines, lineEndingOf, SIGNS } from "../message/exact-text.ts";
import { counted, type Field, field, noteOf } from "../message/message.ts";
import { compare } from "./compare.ts";
import { rowsOf } from "./rows.ts";
import { markWords, showSpace } from "./words.ts";

const MOST_LINE_EDITS = 300;
const PATCH_START = /^(?:\*\*\* Begin Patch|@@ -\d+(?:,\d+)? \+\d+)/m;
const PATCH_LINE =
  /^(?:$|[ +-]|@@|\\ |\*\*\* |diff |index |Index: |={9}|(?:new|deleted) file mode |(?:old|new) mode |(?:dis)?similarity index |(?:rename|copy) (?:from|to) |Binary files )/;
const LEGEND = [
  [SIGNS.space, "a space"],
  [SIGNS.tab, "a tab"],
  [SIGNS.carriageReturn, "a carriage return"],
] as const;

type Note = string | false;

/** White space at the end of a line would be invisible in a code block. */
function withVisibleEnd(line: string): string {
  let end = line.length;
  while (end > 1 && " \t".includes(line.charAt(end - 1))) end--;
  return line.slice(0, end) + showSpace(line.slice(end));
}

function fieldOf(label: string, lines: string[], notes: Note[]): Field {
  const rows = rowsOf(lines.map(withVisibleEnd).join("\n"));
  markWords(rows);
  const changed: Range[] = [];
  let at = 0;
  for (const row of rows) {
    changed.push(...shifted(row.changed ?? [], at));
    at += row.text.length + 1;
  }
  const box = rows.map(({ text }) => text).join("\n");
  const counts = ["removed", "added"].flatMap((kind) => {
    const count = rows.filter((row) => row.kind === kind).length;
    return count > 0 ? `${counted(count, "line")} ${kind}` : [];
  });
  const note = noteOf(
    counts.length > 0 ? counts : "no line changes",
    notes,
    LEGEND.map(([sign, name]) => box.includes(sign) && `${sign} is ${name}`),
    /\\u[\dA-F{]/.test(box) && "with escapes",
  );
  return field(label, { note, box, diff: { changed } });
}

const withLf = (text: string) => text.replaceAll("\r\n", "\n");

/** If line endings are consistent, one note describes them. Otherwise each line shows its own. */
function normaliseEndings(old: string, next: string): [string, string, Note] {
  const [from, to] = [lineEndingOf(old), lineEndingOf(next)];
  if (from === "mixed" || to === "mixed") return [old, next, false];
  if (!from || !to || from === to) {
    const note = (from ?? to) === "CRLF" && "CRLF line endings";
    return [withLf(old), withLf(next), note];
  }
  const note = `line endings change from ${from} to ${to}`;
  return withLf(old) === withLf(next)
    ? [old, next, note]
    : [withLf(old), withLf(next), note];
}

/** A value as text to compare, with one line for each member of a list or object. */
export const diffText = (value: Json) =>
  typeof value === "string" ? value : JSON.stringify(value, null, 1);

export function editField(label: string, old: string, next: string): Field {
  const [from, to, endings] = normaliseEndings(old, next);
  const endInBreaks = [from, to].every((one) => !one || one.endsWith("\n"));
  const linesOf = (text: string) =>
    text === "" ? [] : exactLines(text).slice(0, endInBreaks ? -1 : undefined);
  const lines = compare(linesOf(from), linesOf(to), MOST_LINE_EDITS).flatMap(
    ({ sign, items }) => items.map((item) => sign + item),
  );
  const changesLastBreak =
    !endInBreaks && from.endsWith("\n") !== to.endsWith("\n");
  return fieldOf(label, lines, [
    old === "" && "the old text is empty",
    next === "" && "the new text is empty",
    endings,
    endInBreaks && "ends with a line break",
    changesLastBreak &&
      `the last line break is ${to.endsWith("\n") ? "added" : "removed"}`,
  ]);
}

/**
 * Undefined unless the whole text is a patch. In a script, a line that runs must not be drawn as a
 * removed one.
 */
export function patchField(label: string, text: string): Field | undefined {
  if (!PATCH_START.test(text) || text.startsWith("\n")) return undefined;
  const isCrlf = lineEndingOf(text) === "CRLF";
  const lines = exactLines(isCrlf ? withLf(text) : text);
  const endsInBreak = lines.at(-1) === "";
  if (endsInBreak) lines.pop();
  if (lines.at(-1) === "" || !lines.every((one) => PATCH_LINE.test(one))) {
    return undefined;
  }
  return fieldOf(label, lines, [
    isCrlf && "CRLF line endings",
    endsInBreak && "ends with a line break",
  ]);
}
