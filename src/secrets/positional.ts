// Finds secrets by their position: after a program's option, in a header, in a URL or in an SQL statement.

import type { Span } from "../shell/spans.ts";
import { anyOf, matchesIn } from "../text/matches.ts";
import { type Range, shifted } from "../text/range.ts";
import { endOf, rangeOf, spansIn } from "./matches.ts";
import type { ValueReader } from "./value-reader.ts";
import {
  isEmailAddress,
  isName,
  looksRandom,
  looksSecret,
  mixesLettersAndDigits,
  mustBeShown,
  secretPartsOf,
  unquotedPartsOf,
} from "./values.ts";
import { PASSWORDS } from "./vocabulary.ts";

/** Matches any further words of the same command. */
const WORDS = String.raw`(?:[^\n;&|\\]|\\\r?\n){0,200}?`;
const option = (programs: string, flag: string) =>
  String.raw`\b(?:${programs})(?= )${WORDS} ${flag}`;
const isNotNumber = (text: string) => !/^\d+$/.test(text);

/** Each pattern ends where a secret starts. Some also have a test that the value must pass. */
const PREFIXES: [prefix: RegExp, isSecret?: (text: string) => boolean][] = [
  ...[
    ...Object.entries(PASSWORDS.options).map(([programs, flag]) =>
      option(programs, flag),
    ),
    ...PASSWORDS.prefixes,
    String.raw`\b(?:echo|printf)(?: -n| ['"]?%s['"]?)? (?=[^\n|]{1,200}\| ?(?:sudo -S|${WORDS}--(?:password-stdin|with-token)|(?:sudo )?passwd --stdin))`,
  ].map((prefix): [RegExp] => [new RegExp(prefix, "g")]),
  [
    /\s(?:-u|--user)(?<!(?:sudo|docker (?:run|exec))(?: -[\w-]{1,20}){1,6})[ =][\w.@-]{1,100}:/g,
    isNotNumber,
  ],
  [
    /authorization['"]?(?:: ?['"]?|= ?['"])(?:bearer|basic|bot|token(?! token=)) /gi,
  ],
  [
    /authorization\\?['"]?(?:: ?\\?['"]?|= ?\\?['"])[a-z][\w-]{0,30} {1,4}(?![\w-]{1,30}=(?:[^=\s'"]|"\w))/gi,
    (text) => !isName(text),
  ],
  [/['"](?:proxy-)?authorization: ?[a-z][\w-]{0,30} (?=[\w.-]{1,200}['"])/gi],
  [/[?&;](?:sig|signature)=/gi, looksSecret],
  [/\b(?:response|signature)=/gi, looksRandom],
  [
    /[?&;#](?:sig|[\w-]{0,20}signature|hmac|[a-z]{0,4}key|code|sid|\w{0,10}sess(?:ion)?_?id|session|ticket)=/gi,
    (text) => text.length >= 16 && looksSecret(text),
  ],
  [/\bx-[a-z-]{0,30}(?:key|token|secret|session(?:-id)?): ?/gi],
  [/\bbearer /gi, (text) => text.length > 11 && mixesLettersAndDigits(text)],
  [
    /\b(?:(?:user|role|login)\b[^;]{1,120}?\bpassword (?:for \S{1,80} = )?|set password for \S{1,80} = |identified (?:with \w{1,40} )?by (?:password )?)[EN]?(?=\\?['"])/gi,
  ],
  [/\bIDENTIFIED BY (?!PASSWORD|RANDOM)/g],
];

/** In each of these patterns, the capture group is the secret. */
const ENCLOSED = [
  /:\/\/[\w.%+-]{0,100}:([^\s/#?;&|<>()`'"\\[\]]{1,200})(?=@)/dg,
  // The user part may have no dot: in `https://bank.example@other.test` it disguises the host, and must stay visible.
  /\bhttps?:\/\/((?=[a-z_-]{0,200}\d)[\w%+=-]{8,200}|[\w%+=-]{16,200})(?=(?::|:x-oauth-basic)?@)/dgi,
  /hooks\.slack\.com\/services\/\w{1,20}\/\w{1,20}\/(\w+)/dg,
  /hooks\.zapier\.com\/hooks\/catch\/\d{1,20}\/(\w+)/dg,
  /discord\.com\/api\/webhooks\/\d{1,25}\/([\w-]+)/dg,
  /<(?:\w{0,30}(?:password|secret|token|apikey))>([^\s<>;&|]{1,200})<\//dgi,
];

/** Prefixes of a quoted `user:secret` or `pass:secret`. */
const QUOTED_PREFIXES =
  /(?:\s-u|--user)[ =](?=['"][\w.@-]{1,100}:)| -pass(?:in|out|word)? (?=['"]pass:)/g;

const FEEDS_CHPASSWD =
  /\b(?:echo|printf)(?: -[en])? (?=[^\n|]{1,400}\| ?(?:sudo )?(?:\/usr\/sbin\/)?chpasswd\b)|\bchpasswd(?: -\w{1,3})? ?<<< ?/g;
const CHPASSWD_DOCUMENT =
  /\bchpasswd(?: -\w{1,3})? ?<<-? ?['"]?\w{1,20}['"]?((?:\r?\n[\w.-]{1,60}:[^\n]{1,200}){1,100})/dg;
const AFTER_USER = /(?<=(?:^|\\n)[\w.${}-]{1,60}:)(?:(?!\\n).)+/gm;

/**
 * A password with any punctuation, up to the first `@` that a host follows. It may not start like a
 * port, since `https://other.test:443#@bank.example` disguises the host and must stay visible.
 */
const URL_PASSWORD =
  /:\/\/[\w.%+-]{0,100}:(?!\d{0,5}[/#?\\;&|]|[${<])([^\s'"`]{1,200}?)@(?=[\w.:[\]-]{1,200}(?:[\s/?#'"`;&|)>,\\]|$))/dg;

const COOKIES = new RegExp(
  String.raw`(?:\b[cC]ookie\\?['"]?: ?|${option("curl", "(?:-[sSLkfiv]{0,5}b|--cookie)[ =]?")})\\?['"]?((?:[\w.-]{1,60}=[\w%+/=.:~-]{0,4096}(?:; ?)?){1,50})`,
  "dg",
);

const mayHaveSecret = anyOf([
  ...PREFIXES.map(([prefix]) => prefix),
  ...ENCLOSED,
  URL_PASSWORD,
  COOKIES,
  QUOTED_PREFIXES,
  FEEDS_CHPASSWD,
  CHPASSWD_DOCUMENT,
]);

/** The passwords among `user:password` lines. */
function afterUsers({ text, pos }: Span): Span[] {
  const values = spansIn(text, AFTER_USER, pos);
  return values.filter((one) => !/^\d{1,5}$/.test(one.text));
}

function userPasswords(reader: ValueReader): Span[] {
  const { text } = reader;
  const values = [QUOTED_PREFIXES, FEEDS_CHPASSWD]
    .flatMap((pattern) => spansIn(text, pattern))
    .flatMap((prefix) => reader.valuesAt(endOf(prefix))[0] ?? []);
  return [...values, ...spansIn(text, CHPASSWD_DOCUMENT)].flatMap(afterUsers);
}

function* urlPasswords(reader: ValueReader): Generator<Range> {
  for (const found of matchesIn(reader.text, URL_PASSWORD)) {
    const [start, end] = found.indices?.[1] ?? [0, 0];
    const password = found[1] ?? "";
    const scheme = /['"][\w+:]+$/.exec(reader.before(found.index))?.[0];
    const [quoted] = scheme ? reader.valuesAt(found.index - scheme.length) : [];
    if (!/[;&|<>()]/.test(password) || (quoted && endOf(quoted) > end)) {
      yield* shifted(secretPartsOf(password, true), start);
    } else yield* shifted(unquotedPartsOf(password), start);
  }
}

/** The first cookie is usually the session, so it is always masked. Later ones are masked if they look secret. */
function cookieValues({ text, pos }: Span): Span[] {
  const values = spansIn(text, /(?<==)[^;]+/g, pos);
  return values.filter((one, at) => at === 0 || looksSecret(one.text));
}

export function* positionalSecrets(reader: ValueReader): Generator<Range> {
  const { text } = reader;
  if (!mayHaveSecret(text)) return;
  for (const [pattern, isSecret] of PREFIXES) {
    let resumeAt = 0;
    for (const prefix of spansIn(text, pattern)) {
      if (prefix.pos < resumeAt || reader.isActedOn(prefix.pos)) continue;
      const literal = !isSecret && reader.literalAt(endOf(prefix));
      if (literal)
        yield* shifted(secretPartsOf(literal.text, true), literal.pos);
      const values = reader.valuesAt(endOf(prefix));
      const shortest = values.at(-1);
      if (shortest) resumeAt = endOf(shortest);
      const secret = values.find(
        (one) =>
          !mustBeShown(one.text) &&
          (one.isQuoted || !isEmailAddress(one.text)) &&
          isSecret?.(one.text) !== false,
      );
      if (secret) yield rangeOf(secret);
    }
  }
  const spans = [
    ...ENCLOSED.flatMap((pattern) => spansIn(text, pattern)),
    ...spansIn(text, COOKIES).flatMap(cookieValues),
    ...userPasswords(reader),
  ];
  yield* spans.filter((one) => !mustBeShown(one.text)).map(rangeOf);
  yield* urlPasswords(reader);
}
