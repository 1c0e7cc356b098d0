import { escapeOf } from "../../src/text/visible.ts";

const DELETED = /[\u030A\u0333\u033F]/g;
const CHARACTER_WITH_MARKS = /\P{M}?\p{M}+/gu;

/**
 * Telegram deletes three combining marks from every text, so a look-alike address would read as the
 * real one. A letter that has a composed form, as "å" has, is sent in that. Any other gets an escape.
 */
export function keepDiacritics(text: string): string {
  if (!text.match(DELETED)) return text;
  return text.replace(CHARACTER_WITH_MARKS, (character) =>
    character.match(DELETED)
      ? character.normalize("NFC").replace(DELETED, escapeOf)
      : character,
  );
}
