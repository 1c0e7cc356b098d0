import micromatch from "micromatch";
import { type Answer, NO, UNSURE, YES } from "../answer.ts";
import { regexIn } from "../pattern.ts";
import { compileRegex, PatternError } from "../regex.ts";
import { hasParentSegment, normalised, type Test, type Usage } from "./text.ts";

const MAX_PATH = 4096;
const MAX_SEGMENT = 255;
/** micromatch backtracks, and its time grows by a power of the path's length with each star. */
const MAX_STARS = 2;
const FLAGS = /^[imsu]*$/;

function checkGlob(pattern: string): void {
  if (pattern === "") throw new PatternError("it is empty. Give a path.");
  const segments = pattern.split("/");
  const stars = segments
    .filter((segment) => segment !== "**")
    .map((segment) => segment.split("*").length - 1);
  if (Math.max(...stars, segments.length - stars.length) > MAX_STARS) {
    throw new PatternError(
      "a path pattern may have two * in a segment, and two **. Use fewer, or a list of patterns.",
    );
  }
  if (/^!|[!@+?*]\(/.test(pattern)) {
    throw new PatternError(
      "a path pattern takes no ! and no group such as @(a|b). Use {a,b} or `negate: true`.",
    );
  }
}

function compilePattern(pattern: string): (path: string) => boolean {
  // `/etc/passwd` has the shape of a regex too, so a regex here must use some regex syntax.
  const regex = regexIn(pattern);
  if (regex && FLAGS.test(regex.flags)) {
    if (/[\\^$|]|\.\*/.test(regex.source))
      return compileRegex(regex.source, regex.flags);
    throw new PatternError(
      "it could be a path or a regex. End a folder with /**, write a file's name in capitals, or anchor a regex with ^ or $.",
    );
  }
  checkGlob(pattern);
  const glob = pattern
    .replace(/[()|]/g, "\\$&")
    .replaceAll("[!", "[^")
    .replace(/\/$/, "/**");
  const options = { dot: true, nocase: true, windows: false };
  const fits = micromatch.matcher(glob, options);
  // micromatch lets a leading * match the empty text before the root's slash.
  const isRelative = /^\*(?!\*)/.test(glob);
  return (path) => !(isRelative && path.startsWith("/")) && fits(path);
}

/** micromatch's stars never match `..`, so a pattern for any `.env` would miss `../.env`. These spellings put an arbitrary name in place of `..`. */
function withParentsNamed(resolved: string): string[] {
  if (!resolved.startsWith("../")) return [];
  const named = resolved.replaceAll("../", "\u2191/");
  return [named, `..${named.slice(1)}`];
}

function cannotBeJudged(path: string): boolean {
  return (
    path.length > MAX_PATH ||
    /[\p{Cc}\p{Zl}\p{Zp}]/u.test(path) ||
    (path.startsWith("~") && hasParentSegment(path)) ||
    path.split(/[/\\]/).some((segment) => segment.length > MAX_SEGMENT)
  );
}

export function compilePath(
  sources: string[],
  { allows, negate }: Usage,
): Test {
  const tests = sources.map(compilePattern);
  const isListed = (resolved: string) => tests.some((fits) => fits(resolved));
  const test = (resolved: string): Answer => {
    if (isListed(resolved)) return YES;
    if (!withParentsNamed(resolved).some(isListed)) return NO;
    return allows || negate ? UNSURE : YES;
  };
  return (value) => {
    if (cannotBeJudged(value)) return UNSURE;
    return normalised(value)
      .map((resolved) => test(resolved.replace(/(?<=.)\/$/, "")))
      .reduce((all, one) => all | one);
  };
}
