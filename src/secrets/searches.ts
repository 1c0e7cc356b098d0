// Whether a search through files would show credentials.
import { isCredentialName } from "./names.ts";
import { TOKENS } from "./vocabulary.ts";

const CREDENTIAL_SHAPE = new RegExp(TOKENS.searches.join("|"));
const FITS_EVERY_LINE = /^[\^$.*+=]*$/;

/** Whether a search for it aims at the credentials themselves, and not at code that names them. */
export function isCredentialSearch(pattern: string): boolean {
  if (CREDENTIAL_SHAPE.test(pattern)) return true;
  const assigned = pattern.matchAll(/\b([A-Z][A-Z\d_]*)(?:\\s\*)?=/g);
  return [...assigned].some(([, name = ""]) => isCredentialName(name));
}

/** Whether a search for it, through files such as `.env`, is likely to show a credential. */
export function searchShowsSecrets(pattern: string, ignoresCase = false) {
  if (isCredentialSearch(pattern) || FITS_EVERY_LINE.test(pattern)) return true;
  return pattern.split(/\W+/).some((word) => {
    const isAsInFile = ignoresCase || word === word.toUpperCase();
    const isCommon =
      /^(?:pass|auth|pat|cookies?|salt|pin|authorization)$/i.test(word);
    const isName = isCredentialName(word) || /^_?KEY$/.test(word);
    return (
      /^(?:password|secret|(?:api|secret)_key)$/.test(word) ||
      (isAsInFile && isName && !isCommon)
    );
  });
}
