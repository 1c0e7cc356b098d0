import { escapeOf, visible } from "../text/visible.ts";

/** Spaces at the end of a line, and line breaks around the text, which a box would swallow. */
const LOST_IN_A_BOX = /^\n|\n$|[ \t](?=\n|$)/g;
const LOST_IN_A_LINE = /[\n\t]|^ | $| (?= )/g;
/** A typed backslash that would pass for one of the escapes made here or by a renderer. */
const IMITATION = /\\(?=u00(09|0A|20|60))/gi;

/** Ordinary text comes back as it is, and no two texts give the same result. */
function exact(text: string, lost: RegExp): string {
  return visible(text).replace(IMITATION, escapeOf).replace(lost, escapeOf);
}

export function exactBox(text: string): string {
  return exact(text, LOST_IN_A_BOX);
}

export function exactLine(text: string): string {
  return exact(text, LOST_IN_A_LINE);
}

/** JSON has escaped its own backslashes, so none of them can be an imitation. */
export function exactJson(json: string): string {
  return json.replace(/[^\\]+/g, (run) => visible(run));
}

/** The start of a text, never ending in half a character. */
export function startOf(text: string, length: number): string {
  return text.slice(0, length).replace(/[\uD800-\uDBFF]$/, "");
}
