import { folded, Glob } from "../../text/glob.ts";
import { type Answer, NO, UNSURE, YES } from "./answer.ts";
import { compileRegex } from "./regex.ts";

const REGEX = /^\/(.+)\/([a-z]*)$/s;
/** The Kelvin sign and the long s, which only pass for k and s once case is ignored. */
const LOOK_ALIKE = /[\u212a\u017f]/;

export function regexIn(
  pattern: string,
): { source: string; flags: string } | undefined {
  const [, source, flags = ""] = REGEX.exec(pattern) ?? [];
  return source === undefined ? undefined : { source, flags };
}

/** The globs and regexes of one `match`, of which any may fit. */
export class Patterns {
  readonly globs: Glob[] = [];
  readonly regexes: ((text: string) => boolean)[] = [];
  readonly fitsAnything: boolean;

  constructor(sources: readonly string[]) {
    this.fitsAnything = sources.includes("*");
    for (const pattern of sources) {
      const regex = regexIn(pattern);
      if (regex) this.regexes.push(compileRegex(regex.source, regex.flags));
      else this.globs.push(new Glob(pattern));
    }
  }

  /** Unsure when the text fits only because a star covers a line break, or has a look-alike letter in it. */
  test(text: string): Answer {
    if (this.fitsAnything) return YES;
    let answer = NO;
    const lower = this.globs.length > 0 ? folded(text) : "";
    for (const glob of this.globs) {
      if (!glob.fits(lower)) continue;
      if (!glob.crossesLines(lower))
        return LOOK_ALIKE.test(text) ? UNSURE : YES;
      answer = UNSURE;
    }
    for (const fits of this.regexes) {
      if (fits(text)) return LOOK_ALIKE.test(text) ? UNSURE : YES;
    }
    return answer;
  }

  /** The combined answer for several spellings of one value. */
  testAll(texts: readonly string[]): Answer {
    let answer = 0;
    for (const text of texts) {
      answer |= this.test(text);
      if (answer === UNSURE) break;
    }
    return answer;
  }

  fitsAny(texts: readonly string[]): boolean {
    return texts.some((text) => this.fits(text));
  }

  fits(text: string): boolean {
    return this.test(text) !== NO;
  }
}
