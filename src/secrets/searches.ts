// Whether a search through files would show credentials.
import { exactPattern } from "../input/catalogue.ts";
import { isCredentialName } from "./names.ts";
import { TOKEN_SEARCH } from "./vocabulary.ts";

const COMMON_WORD = exactPattern("masks.common-words", "i");
const FITS_EVERY_LINE = /^[\^$.*+=]*$/;

/** Whether a search pattern is aimed at credentials themselves, and not at code that mentions them. */
export function isCredentialSearch(pattern: string): boolean {
  if (TOKEN_SEARCH.test(pattern)) return true;
  const assigned = pattern.matchAll(/\b([A-Z][A-Z\d_]*)(?:\\s\*)?=/g);
  return [...assigned].some(([, name = ""]) => isCredentialName(name));
}

/** Whether a search pattern is likely to print a credential when it is run on a file such as `.env`. */
export function searchShowsSecrets(pattern: string, ignoresCase = false) {
  if (isCredentialSearch(pattern) || FITS_EVERY_LINE.test(pattern)) return true;
  return pattern.split(/\W+/).some((word) => {
    const isAsInFile = ignoresCase || word === word.toUpperCase();
    const isName = isCredentialName(word) || /^_?KEY$/.test(word);
    return (
      /^(?:password|secret|(?:api|secret)_key)$/.test(word) ||
      (isAsInFile && isName && !COMMON_WORD.test(word))
    );
  });
}
