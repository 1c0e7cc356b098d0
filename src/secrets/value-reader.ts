// Finds where a value in a text ends. A value never includes a line break, or a shell operator outside quotes.
import { anyEntry } from "../input/catalogue.ts";
import type { Span } from "../shell/spans.ts";
import { endOf } from "./matches.ts";

const WORD = /(?!-)(?:[^\s\p{C};&|<>()`'"\\$,{}[\]]|\$(?![({])){1,8192}/uy;
const QUOTED = {
  '"': /(?:[^"\\\p{C}]|\\[^\p{C}]){1,8192}(?=")/uy,
  "'": /(?:[^'\p{C}]|''){1,8192}(?=')/uy,
  '\\"': /[^"\\\p{C}]{1,8192}(?=\\")/uy,
};
const QUOTING = /\\[\s\S]|['"\n]|(?<!\S)#/g;
const SED_EXPRESSION =
  /(?<![\w/.-])(?:\d{1,9}|\/[^/\n]{1,80}\/)?s([/|#,@!:%~])(?:(?:\\.|(?!\1)[^\\\n]){0,300}\1){2}/g;
/** How many characters back to look for the start of a command. */
const MAX_LOOKBEHIND = 160;
const TAKES_PATHS = new RegExp(
  `^\\s*(?:sudo )?${anyEntry("masks.taking-paths")} [^#]*$`,
);
const REDIRECTS = /\w.* >>? ?$/;
const PARSES_AGAIN = /\b(?:eval|ssh|watch) [^'"]*$|sh -\w*c $/;

export interface Value extends Span {
  isQuoted: boolean;
}

/** Maps the offset of each opening quote, as a shell would read the text, to the number of strings around it. */
function openingQuotesOf(text: string): Map<number, number> {
  const opening = new Map<number, number>();
  let open: string[] = [];
  let isComment = false;
  for (const { 0: token, index } of text.matchAll(QUOTING)) {
    if (token === "\n") isComment = false;
    else if (token === "#") isComment ||= open.length === 0;
    if (isComment) continue;
    // Between single quotes a backslash escapes nothing.
    const quote = token === "\\'" && open[0] === "'" ? "'" : token;
    if (!(quote in QUOTED)) continue;
    if (open.includes(quote)) open = open.slice(0, open.indexOf(quote));
    else if (quote !== '\\"' || open.length > 0) {
      opening.set(index, open.length);
      open.push(quote);
    }
  }
  return opening;
}

function sedExpressionsOf(text: string): Uint8Array {
  if (!/\b(?:g?sed|perl)\b/.test(text)) return new Uint8Array();
  const isInside = new Uint8Array(text.length);
  for (const { 0: found, index } of text.matchAll(SED_EXPRESSION)) {
    const before = text.slice(Math.max(0, index - 1000), index);
    if (/\b(?:g?sed|perl)\b/.test(before.slice(before.lastIndexOf("\n") + 1))) {
      isInside.fill(1, index, index + found.length);
    }
  }
  return isInside;
}

/** Reads values from one text, and caches the scans that cover all of it. */
export class ValueReader {
  readonly text: string;
  #openingQuotes?: Map<number, number>;
  #sedExpressions?: Uint8Array;

  constructor(text: string) {
    this.text = text;
  }

  /** The text before this offset, on the same line. */
  before(at: number): string {
    const near = this.text.slice(Math.max(0, at - MAX_LOOKBEHIND), at);
    return near.slice(near.lastIndexOf("\n") + 1);
  }

  /** Whether this offset is in a sed expression, a path operand or a redirect, where `token=x` is a target and must stay visible. */
  isActedOn(at: number): boolean {
    this.#sedExpressions ??= sedExpressionsOf(this.text);
    const commands = this.before(at).split(/[;&|(]/);
    const command = commands.at(-1) ?? "";
    return (
      this.#sedExpressions[at] === 1 ||
      TAKES_PATHS.test(command) ||
      (/> ?$/.test(command) && REDIRECTS.test(command))
    );
  }

  /** What a sticky pattern matches at this offset. */
  match(pattern: RegExp, at: number, isQuoted = false): Value | undefined {
    pattern.lastIndex = at;
    const text = pattern.exec(this.text)?.[0];
    return text ? { text, pos: at, isQuoted } : undefined;
  }

  /** The ways to read the value that starts here, longest first. */
  valuesAt(at: number): Value[] {
    const quote = (['"', "'", '\\"'] as const).find((one) =>
      this.text.startsWith(one, at),
    );
    const start = at + (quote?.length ?? 0);
    const whole = quote && this.match(QUOTED[quote], start, true);
    const word = this.match(WORD, start, quote !== undefined);
    const isOne = whole && this.#isOneValue(whole.text, at);
    return [isOne ? whole : undefined, word].filter((one) => one !== undefined);
  }

  /** A single-quoted word, such as `'a$(b'`. The shell expands nothing in it, so it contains no command. */
  literalAt(at: number): Value | undefined {
    const [value] = this.text[at] === "'" ? this.valuesAt(at) : [];
    const isWhole = value && this.text[endOf(value)] === "'";
    return isWhole && !/\s/.test(value.text) ? value : undefined;
  }

  /** Whether the text between two quotes is really one string. In `echo "password="; reboot; echo ""` it is not. */
  #isOneValue(inside: string, quoteAt: number): boolean {
    if (/^\w(?:[\w ,]*\w)?$/.test(inside)) return true;
    if (!/[\s;&|<>()]/.test(inside)) return true;
    this.#openingQuotes ??= openingQuotesOf(this.text);
    const depth = this.#openingQuotes.get(quoteAt);
    if (depth === undefined) return false;
    const mayEndOuter = depth > 0 && /['"]/.test(inside.replace(/''|\\"/g, ""));
    return !mayEndOuter && !PARSES_AGAIN.test(this.before(quoteAt));
  }
}
