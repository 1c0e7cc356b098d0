import { objectIn } from "./json.ts";

const [QUOTE, BACKSLASH, COLON] = Buffer.from('"\\:');
const OPENING = new Set(Buffer.from("{["));
const CLOSING = new Set(Buffer.from("}]"));
const MAX_STRING_BYTES = 16 * 1024;
const MAX_KEPT_LENGTH = 256 * 1024;

/** The index of the quote that closes the string which opens at `start`. */
function endOfString(json: Buffer, start: number): number {
  let at = start + 1;
  while (at < json.length && json[at] !== QUOTE) {
    at += json[at] === BACKSLASH ? 2 : 1;
  }
  return at;
}

function shortString(json: Buffer, start: number, end: number): string {
  const cut = start + MAX_STRING_BYTES;
  if (end <= cut) return json.toString("utf8", start, end + 1);
  const text = json.toString("utf8", start, cut);
  // The cut may fall inside an escape.
  return `${text.replace(/(?<!\\)\\+[^\\]{0,4}$/, "")}"`;
}

/**
 * The top level of a JSON object of any size or depth, without parsing the rest: nested values become
 * null, and long strings are cut. Undefined if it is not an object, or gives a key twice.
 */
export function topFieldsOf(json: Buffer): Record<string, unknown> | undefined {
  let kept = "";
  let depth = 0;
  let keys = 0;
  for (let at = 0; at < json.length && kept.length < MAX_KEPT_LENGTH; at++) {
    const byte = json[at] ?? 0;
    if (byte === QUOTE) {
      const end = endOfString(json, at);
      if (depth <= 1) kept += shortString(json, at, end);
      at = end;
      continue;
    }
    if (OPENING.has(byte) && ++depth === 2) kept += "null";
    if (depth <= 1) kept += String.fromCharCode(byte);
    if (depth === 1 && byte === COLON) keys++;
    if (CLOSING.has(byte)) depth--;
  }
  const fields = objectIn(kept);
  return fields && Object.keys(fields).length === keys ? fields : undefined;
}
