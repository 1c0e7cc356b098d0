import { folded } from "../../../../text/glob.ts";
import { shellQuoted } from "../../../../text/shell-quote.ts";
import { NO, UNREADABLE, UNSURE } from "../../answer.ts";
import { Patterns } from "../../patterns/pattern.ts";
import { MAX_PARSED, type Reading } from "../reading.ts";
import { readLines } from "./lines.ts";

export const shell: Reading = {
  isDefault: (key) => key === "command",

  joined: (words) => words.map(shellQuoted).join(" "),

  compile(sources, { allows, negate }) {
    const patterns = new Patterns(sources);
    // `negate` turns a list of what may run into a list of what may not, and the other way.
    const doubtsEffects = allows || negate;
    const looksBehind = !allows || negate;
    /** `git $VERB` could become `git push`. */
    const couldGrowToFit = (beginning: string) =>
      patterns.globs.some(({ head }) => head.startsWith(folded(beginning)));

    return (value) => {
      if (value.length > MAX_PARSED) return UNSURE;
      const lines = readLines(value);
      let answer = patterns.testAll(lines.plain);
      if (lines.isUnreadable) answer |= UNREADABLE;
      if (lines.hasEffects && doubtsEffects) answer |= UNSURE;
      if (!looksBehind) return answer;

      answer |= patterns.test(value) | patterns.testAll(lines.behind);
      const couldFit = answer === NO && lines.beginnings.some(couldGrowToFit);
      return lines.hidesMore || couldFit ? answer | UNREADABLE : answer;
    };
  },
};
