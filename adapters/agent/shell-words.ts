import { shellQuoted } from "../../src/text/shell-quote.ts";

const BARE = /^[\w@%+=:,./-]+$/;

/** The line that a POSIX shell would split back into exactly these words. */
export function shellLine(words: string[]): string {
  return words
    .map((word, at) => {
      // As the first word, an unquoted `a=b` would be an assignment.
      const isBare = BARE.test(word) && !(at === 0 && word.includes("="));
      return isBare ? word : shellQuoted(word);
    })
    .join(" ");
}
