import { folded } from "../../text/glob.ts";
import type { Rule } from "../policy.ts";

/** Rules in file order, with those that name their tools exactly found by name. */
export class RuleList {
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
