import micromatch from "micromatch";
import { type Answer, NO, UNSURE, YES } from "../answer.ts";
import { regexIn } from "../patterns/pattern.ts";
import { compileRegex, PatternError } from "../patterns/regex.ts";
import type { Reading } from "./reading.ts";
import { climbs, normalised } from "./text.ts";

const MAX_PATH = 4096;
const MAX_SEGMENT = 255;
/** micromatch backtracks, and its time grows by a power of the path's length with each star. */
const MAX_STARS = 2;

function checkGlob(pattern: string): void {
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

function compilePath(pattern: string): (path: string) => boolean {
  // `/etc/passwd` has the shape of a regex too, so here one must show more of its syntax.
  const regex = regexIn(pattern);
  if (regex && /[\\^$|]/.test(regex.source)) {
    return compileRegex(regex.source, regex.flags);
  }
  if (regex?.flags === "") {
    throw new PatternError(
      `it could be a folder or a regex. Write ${pattern}** for the folder, or anchor the regex with ^ or $.`,
    );
  }
  checkGlob(pattern);
  const glob = pattern.replace(/[()|]/g, "\\$&").replace(/\/$/, "/**");
  return micromatch.matcher(glob, { dot: true, nocase: true, windows: false });
}

function cannotBeJudged(path: string): boolean {
  return (
    path.length > MAX_PATH ||
    /[\p{Cc}\p{Zl}\p{Zp}]/u.test(path) ||
    (path.startsWith("~") && climbs(path)) ||
    path.split(/[/\\]/).some((segment) => segment.length > MAX_SEGMENT)
  );
}

export const path: Reading = {
  compile(sources, { allows, negate }) {
    const tests = sources.map(compilePath);
    const anywhere = tests.filter((_, at) => sources[at]?.startsWith("**/"));
    const test = (place: string): Answer => {
      if (tests.some((fits) => fits(place))) return YES;
      const inside = place.replace(/^(?:\.\.\/)+/, "");
      if (inside === place || !anywhere.some((fits) => fits(inside))) return NO;
      return allows || negate ? UNSURE : YES;
    };
    return (value) => {
      if (cannotBeJudged(value)) return UNSURE;
      return normalised(value)
        .map((place) => test(place.replace(/(?<=.)\/$/, "")))
        .reduce((all, one) => all | one);
    };
  },
};
