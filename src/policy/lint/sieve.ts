// Finds the first rule that bears on another without trying every pair of them.
import { type Found, PatternIndex } from "../match/patterns/pattern-index.ts";
import { type Range, RangeTree } from "./range-tree.ts";

/** What a rule asks of another, `on` its tools, its callers or one argument. */
export type Need = { on: string } & ({ patterns: string[] } | { range: Range });

/** What a rule has for the needs of others: a range for theirs to hold, or a search among their patterns. */
export type Offer = { on: string } & (
  | { among<T>(index: PatternIndex<T>): Found<T> }
  | { range: Range }
);

export interface Entry {
  /** The rule's place in its list. */
  at: number;
  needs: Need[];
}

interface Search {
  offers: Offer[];
  test(at: number): boolean;
  /** Only a place above this is still of interest. */
  before: number;
  seen: Set<Sieve>;
}

/** So few are quicker to try than to sort. */
const FEW = 4;

/** A tree in which rules share a branch for as long as their needs are the same. */
export class Sieve {
  readonly first: number;
  readonly #entries: Entry[];
  readonly #depth: number;
  #branches?: ReturnType<typeof branchesOf>;

  /** The entries are in the order of their places. */
  constructor(entries: Entry[], depth = 0) {
    this.first = entries[0]?.at ?? Infinity;
    this.#entries = entries;
    this.#depth = depth;
  }

  /** The first place above `before` that passes the test. No rule may pass whose needs the offers do not meet. */
  find(offers: Offer[], before: number, test: Search["test"]) {
    const search = { offers, test, before, seen: new Set<Sieve>() };
    this.#search(search);
    return search.before < before ? search.before : undefined;
  }

  #search(search: Search): void {
    if (search.seen.has(this)) return;
    search.seen.add(this);
    this.#branches ??= branchesOf(this.#entries, this.#depth);
    const { ended, byPattern, byRange } = this.#branches;
    for (const at of ended) {
      if (at >= search.before) break;
      if (search.test(at)) search.before = at;
    }
    for (const offer of search.offers) {
      if ("range" in offer) {
        const tree = byRange.get(offer.on);
        tree?.visit(offer.range, search, (branch) => branch.#search(search));
        continue;
      }
      const index = byPattern.get(offer.on);
      for (const branches of index ? offer.among(index) : []) {
        for (const branch of branches) {
          if (branch.first >= search.before) break;
          branch.#search(search);
        }
      }
    }
  }
}

function branchesOf(entries: Entry[], depth: number) {
  const ended: number[] = [];
  const alike = new Map<string, { need: Need; entries: Entry[] }>();
  for (const entry of entries) {
    const need = entry.needs[depth];
    if (!need || entries.length <= FEW) {
      ended.push(entry.at);
      continue;
    }
    // JSON would spell both infinities alike.
    const key = JSON.stringify(
      "range" in need ? [need.on, need.range.join()] : need,
    );
    const group = alike.get(key) ?? { need, entries: [] };
    alike.set(key, group);
    group.entries.push(entry);
  }

  const patterns = new Map<string, [string, Sieve][]>();
  const ranges = new Map<string, [Range, Sieve][]>();
  for (const { need, entries } of alike.values()) {
    const branch = new Sieve(entries, depth + 1);
    if ("range" in need) listAt(ranges, need.on).push([need.range, branch]);
    else {
      const list = listAt(patterns, need.on);
      for (const pattern of need.patterns) list.push([pattern, branch]);
    }
  }
  return {
    ended,
    byPattern: new Map(
      [...patterns].map(([on, all]) => [on, new PatternIndex(all)]),
    ),
    byRange: new Map([...ranges].map(([on, all]) => [on, RangeTree.of(all)])),
  };
}

function listAt<T>(lists: Map<string, T[]>, key: string): T[] {
  const list = lists.get(key) ?? [];
  lists.set(key, list);
  return list;
}
