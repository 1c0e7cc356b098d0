export type Range = [low: number, high: number];

/** Values by their ranges. Each node knows the widest reach and the first place of all that is under it. */
export class RangeTree<T extends { first: number }> {
  readonly #low: number;
  readonly #high: number;
  readonly #first: number;
  readonly #value: T | undefined;
  readonly #halves: RangeTree<T>[] = [];

  static of<T extends { first: number }>(entries: [Range, T][]): RangeTree<T> {
    const byEnds = ([a]: [Range, T], [b]: [Range, T]) =>
      a[0] - b[0] || a[1] - b[1] || 0;
    return new RangeTree(entries.toSorted(byEnds));
  }

  private constructor(sorted: [Range, T][]) {
    this.#low = sorted[0]?.[0][0] ?? Infinity;
    this.#high = sorted.reduce(
      (most, [[, high]]) => Math.max(most, high),
      -Infinity,
    );
    this.#first = sorted.reduce(
      (least, [, { first }]) => Math.min(least, first),
      Infinity,
    );
    if (sorted.length <= 1) {
      this.#value = sorted[0]?.[1];
      return;
    }
    const middle = sorted.length >> 1;
    this.#halves = [sorted.slice(0, middle), sorted.slice(middle)]
      .map((half) => new RangeTree(half))
      .sort((a, b) => a.#first - b.#first);
  }

  /** Visits the values whose range holds this one, if they come above `before`, which a visit may lower. */
  visit(range: Range, limit: { before: number }, visit: (value: T) => void) {
    if (this.#first >= limit.before) return;
    if (this.#low > range[0] || this.#high < range[1]) return;
    if (this.#value) visit(this.#value);
    for (const half of this.#halves) half.visit(range, limit, visit);
  }
}
