import type { Check } from "../../../src/config/check.ts";
import { shownPath } from "../../../src/config/desk-files.ts";
import { checkLines } from "../../terminal/check-lines.ts";

/** What `desk init` tells the person. With `--json` the words go to stderr, and the facts to stdout at the end. */
export class Dialogue {
  readonly isTerminal = Boolean(process.stdin.isTTY && process.stderr.isTTY);
  readonly checks: Check[] = [];
  readonly #written = new Set<string>();
  readonly #facts: Record<string, object> = {};
  readonly #json: boolean;
  #steps = 0;

  constructor(json = false) {
    this.#json = json;
  }

  say(words: string): void {
    (this.#json ? process.stderr : process.stdout).write(`${words}\n`);
  }

  begin(title: string): void {
    this.#steps = 0;
    this.say(`\n${title}`);
  }

  step(words: string): void {
    this.#steps += 1;
    this.say(`${this.#steps}. ${words}`);
  }

  show(checks: Check[]): void {
    this.checks.push(...checks);
    for (const line of checkLines(checks)) this.say(line);
  }

  wrote(path: string, words?: string): void {
    const name = shownPath(path);
    this.#written.add(name);
    this.say(words ?? `Wrote ${name}`);
  }

  record(topic: string, facts?: object): void {
    if (facts) this.#facts[topic] = { ...this.#facts[topic], ...facts };
  }

  end(): void {
    if (!this.#json) return;
    const written = [...this.#written];
    console.log(
      JSON.stringify({ written, ...this.#facts, checks: this.checks }),
    );
  }
}
