// Escapes text so that two different values never look the same on a card.
import { escapeOf, visible } from "../../text/visible.ts";

/** Spaces at the end of a line, and line breaks around the text, which a box would swallow. */
const LOST_IN_A_BOX = /^\n|\n$|[ \t](?=\n|$)/g;
const LOST_IN_A_LINE = /[\n\t]|^ | $| (?= )/g;
/** A backslash in the text that could be mistaken for an escape made here or by a renderer. */
const IMITATION = /\\(?=u(00(09|0A|20|60)|03(0A|33|3F)|2423|21E5|240D))/gi;

/** These symbols stand for white space, so they are escaped where a text really has them. */
export const SIGNS = { space: "␣", tab: "⇥", carriageReturn: "␍" };
const TYPED_SIGN = /[␣⇥␍]/g;

/** Ordinary text is returned unchanged, and no two texts give the same result. */
function exact(text: string, lost: RegExp): string {
  return visible(text).replace(IMITATION, escapeOf).replace(lost, escapeOf);
}

/** The lines of a text, each still with the spaces at its end. */
export function exactLines(text: string): string[] {
  const lines = exact(text, TYPED_SIGN).split("\n");
  // `visible` has escaped any typed backslash that could pass for this escape.
  return lines.map((line, at) =>
    at + 1 < lines.length && line.endsWith("\\u000D")
      ? line.slice(0, -6) + SIGNS.carriageReturn
      : line,
  );
}

export function exactBox(text: string): string {
  return exactLines(text).join("\n").replace(LOST_IN_A_BOX, escapeOf);
}

/** Undefined for a text of one line. */
export function lineEndingOf(text: string) {
  const hasLf = /(?<!\r)\n/.test(text);
  if (!text.includes("\r\n")) return hasLf ? "LF" : undefined;
  return hasLf || text.includes("\r\r\n") ? "mixed" : "CRLF";
}

export function exactLine(text: string): string {
  return exact(text, LOST_IN_A_LINE);
}

/** JSON escapes its own backslashes, so none of them can be mistaken for an escape. */
export function exactJson(json: string): string {
  return json.replace(/[^\\]+/g, (run) => visible(run));
}

/** The start of a text, never ending in half a character. */
export function startOf(text: string, length: number): string {
  return text.slice(0, length).replace(/[\uD800-\uDBFF]$/, "");
}
