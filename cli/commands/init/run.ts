import type { Check } from "../../../src/config/check.ts";
import { shownPath } from "../../../src/config/desk-files.ts";
import type { Settings } from "../../../src/config/settings.ts";
import { visibleLine } from "../../../src/text/visible.ts";
import { checkLines } from "../../terminal/check-lines.ts";
import type { InitOptions } from "./options.ts";

/** One run of `desk init`, and its output. With `--json`, progress goes to stderr and the result to stdout. */
export class InitRun {
  readonly settings: Settings;
  readonly options: InitOptions;
  readonly checks: Check[] = [];
  readonly #written = new Set<string>();
  readonly #facts: Record<string, object> = {};
  #steps = 0;

  constructor(settings: Settings, options: InitOptions) {
    this.settings = settings;
    this.options = options;
  }

  say(text: string): void {
    (this.options.json ? process.stderr : process.stdout).write(`${text}\n`);
  }

  heading(title: string): void {
    this.#steps = 0;
    this.say(`\n${title}`);
  }

  /** Prints something for the person to do, numbered from the last heading. */
  step(text: string): void {
    this.#steps += 1;
    this.say(`${this.#steps}. ${text}`);
  }

  showChecks(...checks: Check[]): void {
    this.checks.push(...checks);
    // A workspace's or a server's name is someone else's text.
    for (const line of checkLines(checks)) this.say(visibleLine(line));
  }

  wrote(path: string, text = `Wrote ${shownPath(path)}`): void {
    this.#written.add(shownPath(path));
    this.say(text);
  }

  /** Adds to the result that `--json` prints. */
  record(topic: string, facts?: object): void {
    if (facts) this.#facts[topic] = { ...this.#facts[topic], ...facts };
  }

  result() {
    return { written: [...this.#written], ...this.#facts, checks: this.checks };
  }
}
