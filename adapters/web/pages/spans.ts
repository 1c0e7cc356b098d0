// Renders the spans, lines and fields of src/cards as HTML.
import { DateTime } from "luxon";
import { type Row, rowsOf } from "../../../src/cards/diff/rows.ts";
import {
  type Field,
  flatten,
  type Part,
  type Phrase,
  type Span,
  untrusted,
} from "../../../src/cards/message/message.ts";
import { relativeTime } from "../../../src/cards/message/plain-text.ts";
import { boxText } from "../../../src/cards/message/wrapping.ts";
import { piecesOf, type Range, rangesWithin } from "../../../src/text/range.ts";
import { type Content, type Html, html } from "../html.ts";
import type { Visit } from "./elements.ts";

/** With more lines than this, an element for each would stall a phone. */
const MOST_LINE_ELEMENTS = 20_000;

export function localTime(visit: Visit, at: number): DateTime {
  const zone = visit.viewer?.timezone ?? "UTC";
  return DateTime.fromMillis(at, { zone, locale: "en-GB" });
}

export function timeHtml(
  visit: Visit,
  at: number,
  style: "relative" | "clock",
): Html {
  const local = localTime(visit, at);
  const isThisYear = local.hasSame(DateTime.fromMillis(visit.now), "year");
  const text =
    style === "relative"
      ? relativeTime(at, visit.now)
      : local.toFormat(`d MMM${isThisYear ? "" : " y"} 'at' HH:mm ZZZZ`);
  const countsDown = style === "relative" && at > visit.now;
  return html`<time datetime="${new Date(at).toISOString()}"${countsDown && html` data-countdown`} title="${local.toFormat("fff")}">${text}</time>`;
}

/** An agent's or a person's text, on one line and with its invisible characters escaped. */
export function textHtml(text: string): Html {
  return html`<bdi>${untrusted(text).text}</bdi>`;
}

function spanHtml(visit: Visit, span: Span): Content {
  if (typeof span === "string") return span;
  switch (span.kind) {
    case "untrusted":
      // bdi keeps right-to-left text from reordering the words around it.
      return span.code
        ? html`<code>${span.text}</code>`
        : html`<bdi>${span.text}</bdi>`;
    case "mention":
      return html`<b>${span.person.name}</b>`;
    case "link":
      return html`<a href="${span.url}">${span.text}</a>`;
    case "time":
      return timeHtml(visit, span.at, span.style);
  }
}

export function spansHtml(visit: Visit, ...parts: Phrase[]): Content {
  return flatten<Span>(parts).map((span) => spanHtml(visit, span));
}

function diffLineHtml({ kind, text, number }: Row, changed: Range[]): Html {
  const pieces = piecesOf(text, changed).map((piece) =>
    piece.isInside ? html`<mark>${piece.text}</mark>` : piece.text,
  );
  return html`<span class="${kind}" data-line="${number}">${pieces}${"\n"}</span>`;
}

function diffHtml(diff: string, changed: Range[]): Html {
  const rows = rowsOf(diff);
  let offset = 0;
  const lines = rows.map((row) => {
    const ranges = rangesWithin(changed, [offset, offset + row.text.length]);
    offset += row.text.length + 1;
    return diffLineHtml(row, ranges);
  });
  const isNumbered = rows.some(({ number }) => number !== undefined);
  return html`<pre class="lines diff${isNumbered && " numbered"}">${lines}</pre>`;
}

/** Each line is an element, so that the style sheet can number it and indent it where it wraps. */
export function codeBlockHtml(field: Field): Html | undefined {
  const { box, diff } = field;
  if (box === undefined) return undefined;
  const lines = box.split(/(?<=\n)/);
  if (lines.length > MOST_LINE_ELEMENTS)
    return html`<pre>${boxText(field)}</pre>`;
  if (diff) return diffHtml(box, diff.changed);
  if (lines.length === 1) return html`<pre>${box}</pre>`;
  const numbered = lines.map(
    (text, index) => html`<span data-line="${index + 1}">${text}</span>`,
  );
  return html`<pre class="lines numbered">${numbered}</pre>`;
}

export function fieldsHtml(visit: Visit, fields: Field[]): Html {
  const entries = fields.map(
    (field) => html`<div class="field${field.diff && " wide"}">
      <dt><bdi>${field.label}</bdi> ${field.note && html`<small>${field.note}</small>`}</dt>
      <dd>${spansHtml(visit, field.spans)}${codeBlockHtml(field)}</dd>
    </div>`,
  );
  return html`<dl>${entries}</dl>`;
}

export function blocksHtml(visit: Visit, blocks: Part[]): Content {
  return blocks.map((block) => {
    if (block.kind === "field") return fieldsHtml(visit, [block]);
    const isQuiet = block.style === "quiet";
    return html`<p${isQuiet && html` class="quiet"`}>${spansHtml(visit, block.spans)}</p>`;
  });
}
