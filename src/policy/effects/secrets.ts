/** Words of a variable's name, with nothing but a digit or another word next to them. */
const CREDENTIAL =
  /(?:^|_)(?:\w*(?:secrets?|passw(?:or)?d|passphrase|api_?key|token)|pass|pw|pat|creds?|credentials?|auth|dsn|cookie|jwt|bearer|salt)(?:_|\d*$)|_pwd$|(?:[a-z\d]_|private|access|secret|master)key(?:_|\d*$)|(?:database|db|postgres\w*|mysql|mongo\w*|redis|amqp|webhook)_ur[il]$|connection_string/i;
const ABOUT_ONE =
  /_(?:count|limit|usage|name|type|ttl|len|length|sock|enabled|mode|header|prefix)$|^(?:max|num|total)_|(?:public|cache|sort|primary|foreign|partition|idempotency)_key/i;
const MAX_NAME = 128;

export function isCredentialName(name: string): boolean {
  if (name.length > MAX_NAME) return true;
  return CREDENTIAL.test(name) && !ABOUT_ONE.test(name);
}

/** How credentials themselves begin. */
const CREDENTIAL_SHAPE =
  /\b[sr]k[_-](?:live|test|ant|proj)|\bsk[-_](?![a-z])|\b(?:AKIA|ASIA|AIza|eyJ)|\bgh[pousr]_|github_pat|glpat-|\bxox[a-z[]|whsec_|PRIVATE.KEY|BEGIN.{1,12}(?:RSA|OPENSSH|EC\b|PGP|PRIVATE|KEY)/;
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
    const isCommon = /^(?:pass|auth|pat|cookie|salt)$/i.test(word);
    const isName = isCredentialName(word) || /^_?KEY$/.test(word);
    return (
      /^(?:password|secret|(?:api|secret)_key)$/.test(word) ||
      (isAsInFile && isName && !isCommon)
    );
  });
}
