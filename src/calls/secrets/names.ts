// What the name of a variable, key or option says about its value.

/** A `password` may be any words. Some other `key` is a secret only if its value looks like one. */
export type SecretKind = "password" | "secret" | "key";

export const MAY_BE_SECRET =
  /pass|pwd|secret|token|credential|key|salt|pepper/i;
/** Endings that say which copy or encoding it is: `SECRET_KEY_BASE`, `DB_PASSWORD_2`. */
const VARIANT =
  /(?: (?:base|base64|b64|hex|value|hash|old|new|prod|production|live|test|dev|staging|confirm|confirmation|v?\d+))+$/;
const PASSWORD =
  /pass ?(?:word|wd|phrase)s?$|(?<!ask|first|second|render|proxy) pass$|(?:^| )pwd$|(?:store|key|ssh)pass$/;
const SECRET =
  /(?:secret|token|credentials?|(?:api|access|private|secret|signing|encryption|master|account|auth|hmac|licen[cs]e|subscription) ?keys?)$/;
const OTHER_KEY = / key$|(?:^| )(?:salt|pepper)$/;
/** Keys that find a thing and open none. */
const LOOKUP_KEY =
  /\b(?:primary|foreign|sort|partition|range|hash|row|shard|unique|index|cache|lookup|object|s3|bucket|file|storage|redis|routing|group|idempotency|dedupe?|project|issue|translation|message|config|state|public|pub|publishable|site|host|hot|short ?cut) key$/;
const SWITCH =
  /^(?:no|with|without|ask|prompt|use|has|is|requires?|verify|check|skip|allow|enable|disable|show|hide|max|min|num) /;

/** `JWT_SIGNING_KEY`, `jwtSigningKey` and `--jwt-signing-key` are all `jwt signing key`. */
function wordsOf(name: string): string {
  return name
    .slice(-80)
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, " ")
    .trim();
}

export function secretKindOf(name: string): SecretKind | undefined {
  if (!MAY_BE_SECRET.test(name)) return undefined;
  const words = wordsOf(name).replace(VARIANT, "");
  if (PASSWORD.test(words)) return "password";
  if (SECRET.test(words)) return "secret";
  return OTHER_KEY.test(words) && !LOOKUP_KEY.test(words) ? "key" : undefined;
}

/** `--no-password`, `REQUIRE_TOKEN`: a name that is about a secret, and seldom holds one. */
export function isSwitch(name: string): boolean {
  return SWITCH.test(wordsOf(name));
}

export function isCapitals(name: string): boolean {
  return !/[a-z]/.test(name);
}
