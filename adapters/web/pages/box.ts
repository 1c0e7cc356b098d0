import { type Row, rowsOf } from "../../../src/cards/diff/rows.ts";
import type { Field } from "../../../src/cards/message/message.ts";
import { boxText } from "../../../src/cards/message/wrapping.ts";
import { piecesOf, type Range, rangesWithin } from "../../../src/text/range.ts";
import { type Html, html } from "../html.ts";

/** Past this, an element for each line would stall a phone. */
const MOST_ROWS = 20_000;

function rowHtml({ kind, text, number }: Row, changed: Range[]): Html {
  const pieces = piecesOf(text, changed).map((piece) =>
    piece.isInside ? html`<mark>${piece.text}</mark>` : piece.text,
  );
  return html`<span class="${kind}" data-line="${number}">${pieces}${"\n"}</span>`;
}

function diffHtml(box: string, changed: Range[]): Html {
  const rows = rowsOf(box);
  let at = 0;
  const drawn = rows.map((row) => {
    const own = rangesWithin(changed, [at, at + row.text.length]);
    at += row.text.length + 1;
    return rowHtml(row, own);
  });
  const hasNumbers = rows.some(({ number }) => number !== undefined);
  return html`<pre class="lines diff${hasNumbers ? " numbered" : ""}">${drawn}</pre>`;
}

/** Each line is an element, so that the style sheet can number it and indent what wraps. */
export function boxHtml(field: Field): Html | undefined {
  const { box, diff } = field;
  if (box === undefined) return undefined;
  const lines = box.split("\n");
  if (lines.length > MOST_ROWS) return html`<pre>${boxText(field)}</pre>`;
  if (diff) return diffHtml(box, diff.changed);
  if (lines.length === 1) return html`<pre>${box}</pre>`;
  const rows = lines.map(
    (text, at) =>
      html`<span data-line="${at + 1}">${text}${at + 1 < lines.length ? "\n" : ""}</span>`,
  );
  return html`<pre class="lines numbered">${rows}</pre>`;
}
