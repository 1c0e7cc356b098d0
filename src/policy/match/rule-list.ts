import { folded } from "../../text/glob.ts";
import type { Patterns } from "./pattern.ts";

/** Rules in file order. Those that name their tools exactly are indexed by name, so only the rest are searched. */
export class RuleList<Rule extends { tools: Patterns }> {
  readonly all: Rule[];
  readonly #exact = new Map<string, number[]>();
  readonly #others: number[] = [];

  constructor(rules: Rule[]) {
    this.all = rules;
    for (const [index, { tools }] of rules.entries()) {
      const { globs, regexes } = tools;
      if (regexes.length > 0 || !globs.every((glob) => glob.isExact)) {
        this.#others.push(index);
        continue;
      }
      for (const { head } of globs) {
        const places = this.#exact.get(head);
        if (places) places.push(index);
        else this.#exact.set(head, [index]);
      }
    }
  }

  /** The rules whose `match` fits any of these spellings of one tool. */
  fitting(names: readonly string[]): Rule[] {
    const named = names.flatMap((name) => this.#exact.get(folded(name)) ?? []);
    const matched = this.#others.filter((index) =>
      this.all[index]?.tools.fitsAny(names),
    );
    return [...new Set([...named, ...matched])]
      .sort((a, b) => a - b)
      .flatMap((index) => this.all[index] ?? []);
  }
}
