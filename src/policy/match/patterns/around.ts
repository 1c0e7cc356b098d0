import { regexIn } from "./pattern.ts";

const CODED_ESCAPE = /\\[xucpPk\d]/;
const ATOM = /\\[\s\S]|\[(?:\\[\s\S]|[^\]\\])*\]|\{[\d,]*\}|[\s\S]/g;
const PLAIN = /^[\w @:,=/-]$|^\\[./-]$/;

/** A glob that fits all that the pattern does: itself, or the plain text that a regex cannot do without. */
export function globAround(pattern: string): string {
  const regex = regexIn(pattern);
  if (!regex) return pattern;
  if (CODED_ESCAPE.test(regex.source)) return "*";
  const atoms = regex.source.match(ATOM) ?? [];
  const isAnchored = atoms[0] === "^" && !regex.flags.includes("m");
  const parts = isAnchored ? [] : ["*"];
  let depth = 0;
  for (const atom of atoms.slice(isAnchored ? 1 : 0)) {
    if (atom === "|" && depth === 0) return "*";
    if (atom === "(") depth++;
    if (atom === ")") depth--;
    // What comes before a count may be left out.
    if (/^[?*{]/.test(atom)) parts.pop();
    parts.push(depth === 0 && PLAIN.test(atom) ? atom.slice(-1) : "*");
  }
  return `${parts.join("")}*`.replace(/\*+/g, "*");
}
