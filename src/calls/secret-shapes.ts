// Finds secrets inside text. A mask could hide a command from the person who approves it, so no
// pattern here takes a shell operator, a substitution or a line break. Where a secret holds one,
// the rest of it stays visible. Every pattern is anchored, so the time is linear.

export const MASK = "[masked]";

const ISSUED_TOKEN = new RegExp(
  String.raw`(?<![\w@-])(?:${[
    String.raw`xox[a-z]-[\w-]{8,}`,
    String.raw`xapp-[\w-]{8,}`,
    "gh[pousr]_[A-Za-z0-9]{16,}",
    String.raw`github_pat_\w{20,}`,
    String.raw`glpat-[\w-]{16,}`,
    String.raw`sk-(?=[\w-]{0,40}[\dA-Z])[\w-]{20,}`,
    String.raw`[sr]k_(?:live|test)_\w{8,}`,
    "whsec_[A-Za-z0-9+/]{16,}={0,2}",
    "(?:npm|hf|desk)_[A-Za-z0-9]{30,}",
    "A[KS]IA[A-Z0-9]{16}",
    String.raw`AIza[\w-]{30,}`,
    String.raw`ya29\.[\w-]{20,}`,
    String.raw`SG\.[\w-]{16,}\.[\w-]{16,}`,
    // A JWT and a Discord token have dots, so they must not stand where a host would.
    String.raw`(?<!//)eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]{8,}`,
    String.raw`(?<!//)[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}`,
  ].join("|")})`,
  "g",
);

const CHARACTER = String.raw`(?:[^\s\p{C};&|<>()\x60'"\\$,{}[\]]|\$(?![({]))`;
const WORD = `(?![$-])${CHARACTER}+`;
const NAME =
  "(?:pass(?:word|wd|phrase)|secret|token|credentials?|_pwd|_pass|(?:api|access|private|secret)[_-]?key)";

const looksRandom = (text: string) =>
  text.length >= 6 && /\d/.test(text) && /[a-z]/i.test(text);
const isPlace = (text: string) => /^(?:[.~]*\/[^A-Z]*$|https?:\/\/)/.test(text);

/** Each pattern has two groups: the words that announce a secret, and the secret. */
const ANNOUNCED: [pattern: string, isSecret?: (text: string) => boolean][] = [
  [String.raw`(://[\w.%+-]{0,100}:)((?:(?![/@#?])${CHARACTER}){1,200})(?=@)`],
  [
    String.raw`((?:\s-u|--user)[ =]['"]?[\w.@-]{1,100}:)(${WORD})`,
    (text) => !/^\d+$/.test(text),
  ],
  [`(authorization['"]?[:=] ?['"]?(?:bearer|basic|token|bot) )(${WORD})`],
  [
    String.raw`(\bx-[a-z-]{0,30}(?:key|token|secret): ?|\bcookie: ?[\w.-]{1,60}=)(${WORD})`,
  ],
  [
    String.raw`(\bmysql(?:dump|admin)? (?:[\w.=-]{1,60} ){0,8}-p['"]?)(${WORD})`,
    (text) => !/^\d+$/.test(text),
  ],
  [
    String.raw`(\bbearer )(${WORD})`,
    (text) => text.length > 11 && looksRandom(text),
  ],
  [String.raw`(hooks\.slack\.com/services/\w{1,20}/\w{1,20}/)(\w+)`],
  [String.raw`(discord\.com/api/webhooks/\d{1,25}/)([\w-]+)`],
  [
    String.raw`(${NAME}\\?['"]? ?[:=] ?\\?['"])(${WORD}(?:(?: [\p{L}\d]+){1,6}(?=['"]))?)`,
  ],
  [`(${NAME}=)(?!=)(${WORD})`],
  [String.raw`(\s--[a-z-]{0,30}${NAME} ['"]?)(${WORD})`],
  [`(${NAME}['"]?(?: = |: ?))(${WORD})`, looksRandom],
];
const announced = ANNOUNCED.map(([pattern, isSecret]) => ({
  pattern: new RegExp(pattern, "giu"),
  isSecret,
}));
const mayAnnounce = new RegExp(
  String.raw`${NAME}|://|-u|x-|cookie|mysql|authorization|bearer|slack\.com|discord\.com`,
  "i",
);

const PRIVATE_KEY =
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)([^-]*(?:-(?!----)[^-]*){0,10})/g;
const BASE64 = /(?<!\\)[A-Za-z0-9+/]+={0,2}/g;

/** Only what reads as key material goes: anyone can type a BEGIN line above a command. */
function maskKeyMaterial(body: string): string {
  return body.replace(BASE64, (run) => {
    const dense = run.length >= 16 && /[A-Z].*[A-Z]/.test(run);
    return dense || (run.endsWith("=") && run.length % 4 === 0) ? MASK : run;
  });
}

export function maskText(text: string): string {
  let masked = text
    .replace(PRIVATE_KEY, (_all, begin, body) => begin + maskKeyMaterial(body))
    .replace(ISSUED_TOKEN, MASK);
  if (!mayAnnounce.test(masked)) return masked;
  for (const { pattern, isSecret } of announced) {
    masked = masked.replace(pattern, (all, words, secret) =>
      isPlace(secret) || isSecret?.(secret) === false ? all : words + MASK,
    );
  }
  return masked;
}
