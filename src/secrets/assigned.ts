// Secrets that follow their name: `DB_PASSWORD=…`, `"api_key": "…"`, `--token …`.
import { matchesIn } from "../text/matches.ts";
import { type Range, shifted } from "../text/range.ts";
import {
  isCapitals,
  isSwitch,
  MAY_BE_SECRET,
  type SecretKind,
  secretKindOf,
  wordsOf,
} from "./names.ts";
import type { Value, ValueReader } from "./value-reader.ts";
import {
  fitsName,
  isAddress,
  isName,
  isWording,
  mixesLettersAndDigits,
  mustBeShown,
  randomnessOf,
  secretPartsOf,
} from "./values.ts";
import { TOOLS } from "./vocabulary.ts";

const NAME = /(?<![\w.-])[\w.-]{2,100}(?=[\\'"\] \t:=])/g;
const SIGN =
  /(?:\\?['"]\]?)?(?:(?:: ?&?\w{1,20})?[ \t]{1,40}(?::?=|=>)[ \t]{0,40}|=>? ?(?=\\?['"])(?<!= )|=| ?:[ \t]{0,40})(?![=~])(?:[bru](?=['"]))?/y;
const SPACE = / {1,40}/y;
/** A plain YAML value, up to a comment or the end of its line. */
const REST_OF_LINE =
  /(?:[^\s\p{C};&|<>()`"\\{}[\]]|(?: (?![ #]))){1,200}(?<![ ,])(?=[ \t]{0,80}(?:\r?\n|$)| {1,80}#)/uy;
const WITH_COMMAS = /[\w!#%^+.-]{1,100}(?:,[\w!#%^+.-]{1,100}){1,9}(?=\s|$)/y;
const STARTS_LINE = /^[+-]?[ \t]*(?:- )?$/;
const SENTENCE = /\b(?:the|your|to|is|has|was|will|please|see|not)\b/i;
/** Names inside a value longer than this are not tried, which keeps the time linear. */
const LONGEST_NESTING = 200;

interface Assignment {
  name: string;
  kind: SecretKind;
  sign: string;
  startsLine: boolean;
  /** It may say which secret is meant, as in `gcloud secrets versions destroy 3 --secret=prod-db`. */
  chooses: boolean;
}

/** `form.password`, `getToken(`, `password=password)`: code that says where a secret comes from. */
function isCode(value: string, after: string, { name, sign }: Assignment) {
  if (!/^[a-z_][\w.?!]{0,200}$/i.test(value)) return false;
  if (/^[([]/.test(after) && randomnessOf(value) < 0.25) return true;
  if (/^(?:process|os|env|self|this|settings|config|var)\.\w/.test(value)) {
    return true;
  }
  const isDotted = /\w\??\.[a-z_]/i.test(value);
  const isNamedSo = /[._]|[a-z][A-Z]/.test(value) && !!secretKindOf(value);
  if (isDotted && isNamedSo && !/\d$/.test(value)) return true;
  if (/\d/.test(value.replace(/(?:64|256|[a-z]\d)(?=[._]|$)/g, ""))) {
    return false;
  }
  if (isCapitals(name) || name.startsWith("-")) return false;
  if (isDotted || value === name) return true;
  const isCamelCase = /^[a-z]+(?:[A-Z][a-z]+)+$/.test(value);
  if (isNamedSo && isCamelCase && sign !== "=") return true;
  return /^(?:\)|,\s)/.test(after) && !/\d/.test(value);
}

function isSecret(value: Value, after: string, assignment: Assignment) {
  const { text, isQuoted } = value;
  const { name, kind, sign, startsLine, chooses } = assignment;
  if (mustBeShown(text) || !fitsName(text, name, kind)) return false;
  if (chooses && isName(text)) return false;
  if (isAddress(text)) {
    return (
      kind === "password" &&
      (isQuoted || (startsLine && (sign !== "=" || isCapitals(name))))
    );
  }
  // The name of a variable that holds a secret is none.
  if (/^[A-Z]+(?:_[A-Z]+)+$/.test(text) && secretKindOf(text)) return false;
  if (isQuoted) return true;
  if (sign === " " && /^(?:id|type|source)=/.test(text)) return false;
  if (isCode(text, after, assignment)) return false;
  const isPassword = kind === "password";
  if (text.includes("/") && !isPassword && !isCapitals(name)) {
    return /[A-Z]{2}|\+|=$/.test(text) || randomnessOf(text) > 0.15;
  }
  if (sign === "=" || sign === " ") return true;
  // After `: ` or ` = ` a bare word may be prose or a variable, unless it is a whole line of YAML.
  const endsLine = /^(?:\s*$|\s*[\n#])/.test(after);
  const isYaml = startsLine && endsLine && /: +$/.test(sign);
  const isTypeName = /^(?:[A-Z][a-z]+)+$/.test(text) && !isCapitals(name);
  return (
    mixesLettersAndDigits(text) ||
    (isYaml && (isPassword || !isTypeName)) ||
    (text.length >= 16 && randomnessOf(text) > 0.2)
  );
}

/** A variable's value with commas in it, or a YAML password of several words. A sentence after `Password:` is none. */
function phraseAt(reader: ValueReader, at: number, assignment: Assignment) {
  const { name, kind, sign, startsLine } = assignment;
  if (sign === "=" && isCapitals(name)) {
    return [reader.match(WITH_COMMAS, at)].filter((one) => one !== undefined);
  }
  const takesWords = kind === "password" || /secret$/i.test(name);
  if (!takesWords || !startsLine || !/^: +$/.test(sign)) return [];
  const phrase = reader.match(REST_OF_LINE, at);
  if (!phrase || !/^[^'-].*[ ,]/.test(phrase.text)) return [];
  const isProse = /^[A-Z][a-z]+$/.test(name) && SENTENCE.test(phrase.text);
  const isCodeOrMail = / [=?+] |^\w+\.\w+ /.test(phrase.text);
  return isProse || isCodeOrMail || isAddress(phrase.text)
    ? []
    : [{ ...phrase, isQuoted: true }];
}

function choosesSecret(name: string, before: string): boolean {
  if (/-secrets[= ]['"]?[\w=:,./-]*$/.test(before)) return true;
  return name === "--secret" && TOOLS.choosing.anywhere.test(wordsOf(before));
}

export function* assignedSecrets(reader: ValueReader): Generator<Range> {
  const { text } = reader;
  if (!MAY_BE_SECRET.test(text)) return;
  let readTo = 0;
  for (const { 0: name, index } of matchesIn(text, NAME)) {
    const kind = index >= readTo && secretKindOf(name);
    if (!kind) continue;
    const end = index + name.length;
    const isOption = name.startsWith("-") && /^--|pass$/.test(name);
    const sign =
      reader.match(SIGN, end) ??
      (isOption && !isSwitch(name) ? reader.match(SPACE, end) : undefined);
    if (!sign) continue;
    const before = reader.before(index);
    const isInPath = before.endsWith("/") && !sign.text.endsWith(" ");
    const isInName = before.endsWith(":") && sign.text === ":";
    if (isInPath || isInName || reader.isActedOn(index)) continue;

    const assignment = {
      name,
      kind,
      sign: sign.text.trim() === "" ? " " : sign.text,
      startsLine: STARTS_LINE.test(before),
      chooses: choosesSecret(name, text.slice(Math.max(0, index - 200), index)),
    };
    const at = sign.range[1];
    const literal = kind === "password" ? reader.literalAt(at) : undefined;
    if (literal && fitsName(literal.text, name, kind)) {
      yield* shifted(secretPartsOf(literal.text, true), literal.range[0]);
    }
    const values = [
      ...phraseAt(reader, at, assignment),
      ...reader.valuesAt(at),
    ];
    for (const value of values) {
      if (isWording(value.text, name)) break;
      const [, to] = value.range;
      if (value.text.length > LONGEST_NESTING) readTo = Math.max(readTo, to);
      if (!isSecret(value, text.slice(to, to + 80), assignment)) continue;
      yield value.range;
      readTo = Math.max(readTo, to);
      break;
    }
  }
}
