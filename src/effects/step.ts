import { maskText } from "../calls/masking.ts";
import { shorten } from "../text/shorten.ts";
import type { Catalogue } from "./catalogue/entry.ts";
import type { CallContext } from "./context.ts";
import { type Effect, type Mark, type Part, PLAIN_WORDS } from "./effect.ts";
import { type Place, placeOf, resolved } from "./place.ts";
import { GAP, isKnown, type Value } from "./value.ts";

/** Where a command may find itself. */
export interface Spot {
  cwd: string;
  branch?: string | undefined;
  /** It is only here if a `cd` failed. */
  isAstray?: boolean;
}

/** What is known of the whole line while it is read. */
export interface Line {
  around: CallContext;
  catalogue: Catalogue;
  start: Spot;
  steps: Step[];
  /** The content of each file that it wrote. */
  written: Map<string, Value>;
  /** Some command of it has checked out another branch. */
  hasSwitched?: boolean;
  /** The folders that it made. */
  made: Set<string>;
  /** Throws once the line has taken more work than its length accounts for. */
  spend(work: number): void;
}

/** What a program that is not in the catalogue is taken for. */
export type Stranger = "command" | "tool" | "package";

/** The means to judge what a command runs in its turn. */
export interface Inner {
  command(from: Step, words: Value[], stranger: Stranger): void;
  shell(from: Step, text: Value, args: Value[]): void;
}

const MAX_SHOWN = 60;
const MAX_MASKED = 4096;

/** A value as a card may show it, and the ledger keep it. */
export function shown(value: Value | string): string {
  const text = typeof value === "string" ? value : value.text;
  if (text.length > MAX_MASKED) return "…";
  const line = maskText(text.replaceAll(GAP, "…")).replace(/\s+/g, " ");
  return shorten(line, MAX_SHOWN);
}

/** One command at one spot, and what it is found to do. */
export class Step {
  readonly line: Line;
  readonly inner: Inner;
  spot: Spot;
  /** What it is given on standard input. */
  readonly input: Value | undefined;
  name: string | undefined;
  words: Value[] = [];
  /** The branch that it leaves checked out, if it changes that. */
  switchesTo?: { branch: string | undefined };
  readsFile = false;
  /** The first file that it reads outside the project, or that cannot be placed. */
  outsideFile?: Value;
  readonly #says = new Map<Mark, string | undefined>();
  #isReadable = true;

  constructor(line: Line, inner: Inner, spot: Spot, input?: Value) {
    this.line = line;
    this.inner = inner;
    this.spot = spot;
    this.input = input;
    line.steps.push(this);
  }

  add(mark: Mark, says?: string): void {
    this.#says.set(mark, this.#says.get(mark) ?? says);
  }

  switchTo(branch: string | undefined): void {
    this.switchesTo = { branch };
    this.line.hasSwitched = true;
  }

  get onlyReads(): boolean {
    return this.#says.size === 1 && this.has("read");
  }

  has(mark: Mark): boolean {
    return this.#says.has(mark);
  }

  /** Nobody can know what a yes to more like it would cover, so it loses its name. */
  cannotRead(says: string): void {
    this.#isReadable = false;
    this.add("unknown", says);
  }

  pathOf(text: string): string {
    const { workspace } = this.line.around;
    return resolved(text, { cwd: this.spot.cwd, workspace });
  }

  placesOf(text: string): Place[] {
    const { workspace } = this.line.around;
    return placeOf(text, { cwd: this.spot.cwd, workspace });
  }

  /** None if it does nothing itself, as most wrappers do not. */
  toPart(): Part | undefined {
    if (this.#says.size === 0) return undefined;
    const touchesGate = this.has("gate");
    const says: Part["says"] = {};
    for (const [mark, words] of this.#says) {
      if (mark === "read" && this.#says.size > 1) continue;
      if (mark === "system" && touchesGate) continue;
      says[mark === "gate" ? "system" : mark] = words ?? PLAIN_WORDS[mark];
    }
    const effects = (Object.keys(says) as Effect[]).sort();
    const name = this.#isReadable ? this.name : undefined;
    const isExact = name && !this.input && this.words.every(isKnown);
    const words = isExact && this.words.map(({ text }) => text);
    return {
      ...(name && { name }),
      ...(words && { words }),
      effects,
      says,
      touchesGate,
    };
  }
}
