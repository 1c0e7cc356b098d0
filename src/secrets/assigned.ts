// Finds secrets that follow their name: `DB_PASSWORD=…`, `"api_key": "…"`, `--token …`.
import { searchPattern } from "../input/catalogue.ts";
import { matchesIn } from "../text/matches.ts";
import { type Range, shifted } from "../text/range.ts";
import { endOf, rangeOf } from "./matches.ts";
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
  isEmailAddress,
  isName,
  isUiText,
  mixesLettersAndDigits,
  mustBeShown,
  randomnessOf,
  secretPartsOf,
} from "./values.ts";
import { TOOLS } from "./vocabulary.ts";

const NAME = /(?<![\w.-])[\w.-]{2,100}(?=[\\'"\] \t:=])/g;
/** What separates a name from its value: `=`, `:`, `:=` or `=>`, with any closing quote or type annotation. */
const SEPARATOR =
  /(?:\\?['"]\]?)?(?:(?:: ?&?\w{1,20})?[ \t]{1,40}(?::?=|=>)[ \t]{0,40}|=>? ?(?=\\?['"])(?<!= )|=| ?:[ \t]{0,40})(?![=~])(?:[bru](?=['"]))?/y;
const SPACE = / {1,40}/y;
/** A plain YAML value, up to a comment or the end of its line. */
const REST_OF_LINE =
  /(?:[^\s\p{C};&|<>()`"\\{}[\]]|(?: (?![ #]))){1,200}(?<![ ,])(?=[ \t]{0,80}(?:\r?\n|$)| {1,80}#)/uy;
const WITH_COMMAS = /[\w!#%^+.-]{1,100}(?:,[\w!#%^+.-]{1,100}){1,9}(?=\s|$)/y;
const STARTS_LINE = /^[+-]?[ \t]*(?:- )?$/;
const SENTENCE = searchPattern("masks.sentence-words", "i");
/** A value longer than this is not searched for further names, which keeps the time linear. */
const MAX_NESTED_LENGTH = 200;

interface Assignment {
  name: string;
  kind: SecretKind;
  separator: string;
  startsLine: boolean;
  /** The value may be the name of a secret, as in `gcloud secrets versions destroy 3 --secret=prod-db`. */
  mayBeName: boolean;
}

/** Whether the value is source code that refers to a secret: `form.password`, `getToken(`, `password=password)`. */
function isCode(value: string, after: string, { name, separator }: Assignment) {
  if (!/^[a-z_][\w.?!]{0,200}$/i.test(value)) return false;
  if (/^[([]/.test(after) && randomnessOf(value) < 0.25) return true;
  if (/^(?:process|os|env|self|this|settings|config|var)\.\w/.test(value)) {
    return true;
  }
  const isDotted = /\w\??\.[a-z_]/i.test(value);
  const hasSecretName = /[._]|[a-z][A-Z]/.test(value) && !!secretKindOf(value);
  if (isDotted && hasSecretName && !/\d$/.test(value)) return true;
  if (/\d/.test(value.replace(/(?:64|256|[a-z]\d)(?=[._]|$)/g, ""))) {
    return false;
  }
  if (isCapitals(name) || name.startsWith("-")) return false;
  if (isDotted || value === name) return true;
  const isCamelCase = /^[a-z]+(?:[A-Z][a-z]+)+$/.test(value);
  if (hasSecretName && isCamelCase && separator !== "=") return true;
  return /^(?:\)|,\s)/.test(after) && !/\d/.test(value);
}

function isSecret(value: Value, after: string, assignment: Assignment) {
  const { text, isQuoted } = value;
  const { name, kind, separator, startsLine, mayBeName } = assignment;
  if (mustBeShown(text) || !fitsName(text, name, kind)) return false;
  if (mayBeName && isName(text)) return false;
  if (isEmailAddress(text)) {
    const isSetting = startsLine && (separator !== "=" || isCapitals(name));
    return kind === "password" && (isQuoted || isSetting);
  }
  // A value such as `DB_PASSWORD` is the name of a variable, and not the secret in it.
  if (/^[A-Z]+(?:_[A-Z]+)+$/.test(text) && secretKindOf(text)) return false;
  if (isQuoted) return true;
  if (separator === " " && /^(?:id|type|source)=/.test(text)) return false;
  if (isCode(text, after, assignment)) return false;
  const isPassword = kind === "password";
  if (text.includes("/") && !isPassword && !isCapitals(name)) {
    return /[A-Z]{2}|\+|=$/.test(text) || randomnessOf(text) > 0.15;
  }
  if (separator === "=" || separator === " ") return true;
  // After `: ` or ` = ` a bare word may be prose or a variable, unless it is a whole line of YAML.
  const endsLine = /^(?:\s*$|\s*[\n#])/.test(after);
  const isYaml = startsLine && endsLine && /: +$/.test(separator);
  const isTypeName = /^(?:[A-Z][a-z]+)+$/.test(text) && !isCapitals(name);
  return (
    mixesLettersAndDigits(text) ||
    (isYaml && (isPassword || !isTypeName)) ||
    (text.length >= 16 && randomnessOf(text) > 0.2)
  );
}

/** Reads a value that is more than one word: a variable with commas in it, or a YAML passphrase that is not a sentence. */
function phraseAt(reader: ValueReader, at: number, assignment: Assignment) {
  const { name, kind, separator, startsLine } = assignment;
  if (separator === "=" && isCapitals(name))
    return reader.match(WITH_COMMAS, at);
  const takesWords = kind === "password" || /secret$/i.test(name);
  if (!takesWords || !startsLine || !/^: +$/.test(separator)) return;
  const phrase = reader.match(REST_OF_LINE, at, true);
  if (!phrase || !/^[^'-].*[ ,]/.test(phrase.text)) return;
  const isProse = /^[A-Z][a-z]+$/.test(name) && SENTENCE.test(phrase.text);
  const isExpression = / [=?+] |^\w+\.\w+ /.test(phrase.text);
  return isProse || isExpression || isEmailAddress(phrase.text)
    ? undefined
    : phrase;
}

function selectsSecret(name: string, before: string): boolean {
  if (/-secrets[= ]['"]?[\w=:,./-]*$/.test(before)) return true;
  return name === "--secret" && TOOLS.choosing.test(wordsOf(before));
}

export function* assignedSecrets(reader: ValueReader): Generator<Range> {
  const { text } = reader;
  if (!MAY_BE_SECRET.test(text)) return;
  let resumeAt = 0;
  for (const { 0: name, index } of matchesIn(text, NAME)) {
    const kind = index >= resumeAt && secretKindOf(name);
    if (!kind) continue;
    const end = index + name.length;
    const isOption = name.startsWith("-") && /^--|pass$/.test(name);
    const separator =
      reader.match(SEPARATOR, end) ??
      (isOption && !isSwitch(name) ? reader.match(SPACE, end) : undefined);
    if (!separator) continue;
    const before = reader.before(index);
    const isInPath = before.endsWith("/") && !separator.text.endsWith(" ");
    const isInName = before.endsWith(":") && separator.text === ":";
    if (isInPath || isInName || reader.isActedOn(index)) continue;

    const assignment = {
      name,
      kind,
      separator: separator.text.trim() === "" ? " " : separator.text,
      startsLine: STARTS_LINE.test(before),
      mayBeName: selectsSecret(
        name,
        text.slice(Math.max(0, index - 200), index),
      ),
    };
    const at = endOf(separator);
    const literal = kind === "password" ? reader.literalAt(at) : undefined;
    if (literal && fitsName(literal.text, name, kind)) {
      yield* shifted(secretPartsOf(literal.text, true), literal.pos);
    }
    const phrase = phraseAt(reader, at, assignment);
    for (const value of [phrase ?? [], reader.valuesAt(at)].flat()) {
      if (isUiText(value.text, name)) break;
      const to = endOf(value);
      if (value.text.length > MAX_NESTED_LENGTH)
        resumeAt = Math.max(resumeAt, to);
      if (!isSecret(value, text.slice(to, to + 80), assignment)) continue;
      yield rangeOf(value);
      resumeAt = Math.max(resumeAt, to);
      break;
    }
  }
}
