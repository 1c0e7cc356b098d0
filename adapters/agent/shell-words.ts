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

/** One word, quoted with no backslash. Agents quote commands in this way, and their rules read no other. */
export function quotedPlainly(text: string): string {
  return `'${text.replaceAll("'", `'"'"'`)}'`;
}
