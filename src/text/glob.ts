export const LINE_BREAK = /[\n\v\f\r\u0085\u2028\u2029]/;

/** Lower case for comparing. Greek has a second form of sigma for the end of a word, so the two are made one. */
export function folded(text: string): string {
  const lower = text.toLowerCase();
  return lower.includes("ς") ? lower.replaceAll("ς", "σ") : lower;
}

/** A pattern in which only `*` is special. It is given text that is already `folded`. */
export class Glob {
  /** The text before the first star, or all of it. */
  readonly head: string;
  readonly #middle: string[];
  readonly #tail: string | undefined;
  readonly #lines: Glob[];

  constructor(source: string) {
    const [head = "", ...rest] = folded(source).split("*");
    this.head = head;
    this.#tail = rest.pop();
    this.#middle = rest.filter((part) => part !== "");
    const lines = source.split(LINE_BREAK);
    this.#lines = lines.length > 1 ? lines.map((one) => new Glob(one)) : [this];
  }

  get isExact(): boolean {
    return this.#tail === undefined;
  }

  /** Each part between stars is matched at its first occurrence, which is always safe, so there is no backtracking. */
  fits(text: string): boolean {
    const tail = this.#tail;
    if (tail === undefined) return text === this.head;
    if (!text.startsWith(this.head) || !text.endsWith(tail)) return false;
    let at = this.head.length;
    for (const part of this.#middle) {
      const found = text.indexOf(part, at);
      if (found < 0) return false;
      at = found + part.length;
    }
    return at <= text.length - tail.length;
  }

  /** For text that fits: whether it does so only because a star covers a line break. */
  crossesLines(text: string): boolean {
    if (!LINE_BREAK.test(text)) return false;
    const lines = text.split(LINE_BREAK, this.#lines.length + 1);
    return !lines.every((line, index) => this.#lines[index]?.fits(line));
  }
}
