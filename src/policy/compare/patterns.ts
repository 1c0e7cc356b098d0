// Compares the patterns of a `match` with each other. An answer is true only where that is certain.
import { LRUCache } from "lru-cache";
import { holdsMask } from "../../secrets/mask.ts";
import { Patterns, regexIn } from "../match/pattern.ts";

const CODED_ESCAPE = /\\[xucpPk\d]/;
const REGEX_ATOM = /\\[\s\S]|\[(?:\\[\s\S]|[^\]\\])*\]|\{[\d,]*\}|[\s\S]/g;
const LITERAL_ATOM = /^[\w @:,=/-]$|^\\[./-]$/;

/** Each pattern is compared with many others, so it is compiled once. */
const compiled = new LRUCache<string, Patterns>({
  max: 50_000,
  memoMethod: (pattern) => new Patterns([pattern]),
});

export const isExact = (pattern: string) =>
  !regexIn(pattern) && !pattern.includes("*");

/** Whether one pattern fits any of these texts. */
export function fitsAny(pattern: string, texts: string[]): boolean {
  return compiled.memo(pattern).fitsAny(texts);
}

function coversOne(wide: string, narrow: string): boolean {
  if (wide === "*" || wide === narrow) return true;
  // The stored version of a policy has its secrets masked, and a mask could stand for anything.
  if (regexIn(narrow) || holdsMask(narrow)) return false;
  if (regexIn(wide) && narrow.includes("*")) return false;
  // Only a star can fit a star, so a glob covers any glob that it fits as text.
  return fitsAny(wide, [narrow]);
}

/** Whether all that fits `narrow` fits one of `wide`. */
export function covers(wide: string[], narrow: string): boolean {
  return wide.some((one) => coversOne(one, narrow));
}

/** Two globs with stars fit a common text if their beginnings agree and their endings agree. */
function globsOverlap(one: string, other: string): boolean {
  if ([one, other].some((each) => isExact(each) || regexIn(each))) return false;
  const [a, b] = [endsOf(one), endsOf(other)];
  return (
    (a.head.startsWith(b.head) || b.head.startsWith(a.head)) &&
    (a.tail.endsWith(b.tail) || b.tail.endsWith(a.tail))
  );
}

function endsOf(glob: string) {
  const pieces = glob.toLowerCase().split("*");
  return { head: pieces[0] ?? "", tail: pieces.at(-1) ?? "" };
}

/** Whether some text fits both `pattern` and one of `patterns`. */
export function overlaps(patterns: string[], pattern: string): boolean {
  return patterns.some(
    (one) =>
      coversOne(one, pattern) ||
      coversOne(pattern, one) ||
      globsOverlap(one, pattern),
  );
}

/** A glob that fits at least all that the pattern fits. For `/^crm\.(get|list)_/` it is `crm.*_*`. */
export function globAround(pattern: string): string {
  const regex = regexIn(pattern);
  if (!regex) return pattern;
  if (CODED_ESCAPE.test(regex.source)) return "*";
  const atoms = regex.source.match(REGEX_ATOM) ?? [];
  const isAnchored = atoms[0] === "^" && !regex.flags.includes("m");
  const parts = isAnchored ? [] : ["*"];
  let depth = 0;
  for (const atom of atoms.slice(isAnchored ? 1 : 0)) {
    if (atom === "|" && depth === 0) return "*";
    if (atom === "(") depth++;
    if (atom === ")") depth--;
    // A quantifier can make the atom before it optional.
    if (/^[?*{]/.test(atom)) parts.pop();
    parts.push(depth === 0 && LITERAL_ATOM.test(atom) ? atom.slice(-1) : "*");
  }
  return `${parts.join("")}*`.replace(/\*+/g, "*");
}
