// Where a value ends. Outside quotes it never takes a shell operator, and nowhere a line break.
import type { Range } from "../text/range.ts";

const WORD = /(?!-)(?:[^\s\p{C};&|<>()`'"\\$,{}[\]]|\$(?![({])){1,8192}/uy;
const QUOTED = {
  '"': /(?:[^"\\\p{C}]|\\[^\p{C}]){1,8192}(?=")/uy,
  "'": /(?:[^'\p{C}]|''){1,8192}(?=')/uy,
  '\\"': /[^"\\\p{C}]{1,8192}(?=\\")/uy,
};
const QUOTING = /\\[\s\S]|['"\n]|(?<!\S)#/g;
const SED_EXPRESSION =
  /(?<![\w/.-])(?:\d{1,9}|\/[^/\n]{1,80}\/)?s([/|#,@!:%~])(?:(?:\\.|(?!\1)[^\\\n]){0,300}\1){2}/g;
/** How far back the start of a command is looked for. */
const REACH = 160;
const TAKES_PATHS =
  /^\s*(?:sudo )?(?:rm|rmdir|mv|cp|ln|shred|unlink|chmod|chown|truncate|touch|mkdir|tee|mail|sendmail|g?sed) [^#]*$/;
const REDIRECTS = /\w.* >>? ?$/;
const PARSES_AGAIN = /\b(?:eval|ssh|watch) [^'"]*$|sh -\w*c $/;

export interface Value {
  range: Range;
  text: string;
  isQuoted: boolean;
}

/** The quotes that open a string as a shell reads the text, each with how many strings it is inside. */
function openingQuotesOf(text: string): Map<number, number> {
  const opening = new Map<number, number>();
  let open: string[] = [];
  let isComment = false;
  for (const { 0: sign, index } of text.matchAll(QUOTING)) {
    if (sign === "\n") isComment = false;
    else if (sign === "#") isComment ||= open.length === 0;
    if (isComment) continue;
    // Between single quotes a backslash escapes nothing.
    const quote = sign === "\\'" && open[0] === "'" ? "'" : sign;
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

/** Reads the values in one text. What it learns of the whole text, it works out once. */
export class ValueReader {
  readonly text: string;
  #openingQuotes?: Map<number, number>;
  #sedExpressions?: Uint8Array;

  constructor(text: string) {
    this.text = text;
  }

  /** The end of the line before this place. */
  before(at: number): string {
    const near = this.text.slice(Math.max(0, at - REACH), at);
    return near.slice(near.lastIndexOf("\n") + 1);
  }

  /** In a sed expression or among the operands of `rm`, `token=x` is the thing acted on. */
  isActedOn(at: number): boolean {
    this.#sedExpressions ??= sedExpressionsOf(this.text);
    const command =
      this.before(at)
        .split(/[;&|(]/)
        .at(-1) ?? "";
    return (
      this.#sedExpressions[at] === 1 ||
      TAKES_PATHS.test(command) ||
      (/> ?$/.test(command) && REDIRECTS.test(command))
    );
  }

  /** What the sticky pattern matches at this place. */
  match(pattern: RegExp, at: number, isQuoted = false): Value | undefined {
    pattern.lastIndex = at;
    const text = pattern.exec(this.text)?.[0];
    return text ? { range: [at, at + text.length], text, isQuoted } : undefined;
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

  /** A value between single quotes, which a shell takes as it is: `'a$(b'`, with no command in it. */
  literalAt(at: number): Value | undefined {
    const [value] = this.text[at] === "'" ? this.valuesAt(at) : [];
    const isWhole = value && this.text[value.range[1]] === "'";
    return isWhole && !/\s/.test(value.text) ? value : undefined;
  }

  /** In `echo "password="; reboot; echo ""` what stands between two quotes is no string. */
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
