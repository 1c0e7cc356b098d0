import { distance } from "fastest-levenshtein";

const sorted = (word: string) => [...word].sort().join("");

/** The known word that differs only by case and one wrong, missing, extra or swapped letter. */
export function oneTypoFrom(
  word: string,
  known: Iterable<string>,
): string | undefined {
  const typed = word.trim().toLowerCase().replaceAll("-", "_");
  return [...known].find((candidate) => {
    const edits = distance(typed, candidate);
    return edits <= 1 || (edits === 2 && sorted(typed) === sorted(candidate));
  });
}

/** `a, b or c` */
export function oneOf(words: readonly string[]): string {
  if (words.length < 2) return words.join("");
  return `${words.slice(0, -1).join(", ")} or ${words.at(-1)}`;
}

/** A value from a file, short and with nothing hidden in it, for a message. */
export function quoted(text: string): string {
  const short = text.length > 80 ? `${text.slice(0, 80)}…` : text;
  return JSON.stringify(short).replace(
    /(?! )[\p{C}\p{Z}]/gu,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  );
}
