// Chat apps wrap long lines in a code block without showing it, so each real line gets a bar in
// front.
import { piecesOf, rangesWithin } from "../../text/range.ts";
import type { Field } from "./message.ts";

/** How many characters of a code block fit on a narrow phone. */
const COLUMNS = 28;
const MOST_MARKS = 24;

function mayWrap(line: string): boolean {
  if (line.length > COLUMNS) return true;
  return (
    line.replaceAll("\t", "12345678").replace(/[^ -~]/g, "12").length > COLUMNS
  );
}

/** A field's box for chat, in pieces. `isInside` marks the pieces that a diff changed. */
export function boxPieces({ box = "", diff }: Field) {
  if (diff) {
    // The bar takes the place of the space before an unchanged line.
    const barred = box.replace(/^ /gm, "│");
    const changed = rangesWithin(diff.changed, [0, box.length]);
    return piecesOf(barred, changed.slice(0, MOST_MARKS));
  }
  const lines = box.split("\n");
  const needsBars = lines.length > 1 && lines.some(mayWrap);
  return piecesOf(needsBars ? `│ ${lines.join("\n│ ")}` : box, []);
}

export function boxText(field: Field): string {
  return boxPieces(field)
    .map(({ text }) => text)
    .join("");
}
