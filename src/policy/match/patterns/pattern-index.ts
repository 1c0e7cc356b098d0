import { folded } from "../../../text/glob.ts";
import { globAround } from "./around.ts";

/** Lists of values, each in the order in which they were given. A value may be in several. */
export type Found<T> = (readonly T[])[];

const GLOB_KEY = 8;
const NAME_KEY = 4;
const END_KEY = 48;

export const sizeOf = (found: Found<unknown>) =>
  found.reduce((size, list) => size + list.length, 0);

export function fewest<T>(choices: Found<T>[]): Found<T> {
  return choices.reduce((best, one) =>
    sizeOf(one) < sizeOf(best) ? one : best,
  );
}

class Shelves<T> extends Map<string, T[]> {
  file(key: string, value: T): void {
    const shelf = this.get(key);
    if (!shelf) this.set(key, [value]);
    else if (shelf.at(-1) !== value) shelf.push(value);
  }

  at(key: string): T[] {
    return this.get(key) ?? [];
  }
}

/** To a regex, the long s is an s. */
const keyOf = (text: string) => folded(text).replaceAll("\u017f", "s");

function windowsOf(text: string, length: number): string[] {
  const count = Math.max(text.length - length + 1, 0);
  return Array.from({ length: count }, (_, at) => text.slice(at, at + length));
}

const beginningsOf = (text: string) =>
  Array.from({ length: text.length + 1 }, (_, end) => text.slice(0, end));

/** The text before a glob's first star, and backwards the text after its last. */
function endsOf(glob: string): [string, string] {
  const pieces = glob.split("*");
  const [head = "", tail = ""] = [pieces[0], pieces.at(-1)];
  const backwards = tail.split("").reverse().join("");
  return [head.slice(0, END_KEY), backwards.slice(0, END_KEY)];
}

/** Finds the texts that begin with a text, and those that it begins with. */
class Beginnings<T> {
  readonly #whole = new Shelves<T>();
  readonly #longer = new Shelves<T>();

  add(text: string, value: T): void {
    this.#whole.file(text, value);
    for (const start of beginningsOf(text).slice(0, -1)) {
      this.#longer.file(start, value);
    }
  }

  along(text: string): Found<T> {
    const shorter = beginningsOf(text).map((start) => this.#whole.at(start));
    return [...shorter, this.#longer.at(text)];
  }
}

/**
 * Values by their patterns, so that a pattern need not be compared with every other.
 * It finds all that it is asked for and perhaps more, which the caller must still test.
 */
export class PatternIndex<T> {
  readonly #names: [string, T][] = [];
  readonly #globs: [string, T][] = [];
  readonly #byText = new Shelves<T>();
  /** Each glob is under one short piece of its text, which all that it fits must hold. */
  readonly #byPiece = new Shelves<T>();
  readonly #pieceLengths = new Set<number>();
  #forGlobs?: { names: Shelves<T>; heads: Beginnings<T>; tails: Beginnings<T> };

  constructor(entries: Iterable<readonly [pattern: string, value: T]>) {
    for (const [pattern, value] of entries) {
      const glob = keyOf(globAround(pattern));
      this.#byText.file(keyOf(pattern), value);
      if (glob.includes("*")) this.#addGlob(glob, value);
      else this.#names.push([glob, value]);
    }
  }

  /** Those with this very pattern, or with one that fits it as text. */
  covering(pattern: string): Found<T> {
    const text = keyOf(pattern);
    const found = new Set([this.#byText.at(text)]);
    for (const length of this.#pieceLengths) {
      for (let at = 0; at + length <= text.length; at++) {
        const shelf = this.#byPiece.get(text.slice(at, at + length));
        if (shelf) found.add(shelf);
      }
    }
    return [...found];
  }

  /** Those with a pattern that fits some text which this one fits. */
  meeting(pattern: string): Found<T> {
    const glob = keyOf(globAround(pattern));
    if (!glob.includes("*")) return this.covering(pattern);
    this.#forGlobs ??= this.#fileForGlobs();
    const { names, heads, tails } = this.#forGlobs;
    const keys = glob.split("*").flatMap((one) => windowsOf(one, NAME_KEY));
    const [head, tail] = endsOf(glob);
    return [
      ...fewest(["", ...keys].map((key) => [names.at(key)])),
      ...fewest([heads.along(head), tails.along(tail)]),
    ];
  }

  #addGlob(glob: string, value: T): void {
    const pieces = glob
      .split("*")
      .filter((piece) => piece !== "")
      .flatMap((piece) => windowsOf(piece, Math.min(piece.length, GLOB_KEY)));
    const crowdOf = (piece: string) => this.#byPiece.at(piece).length;
    const rarest = pieces.reduce(
      (best, piece) =>
        (crowdOf(piece) - crowdOf(best) || best.length - piece.length) <= 0
          ? piece
          : best,
      pieces[0] ?? "",
    );
    this.#byPiece.file(rarest, value);
    this.#pieceLengths.add(rarest.length);
    this.#globs.push([glob, value]);
  }

  #fileForGlobs() {
    const names = new Shelves<T>();
    for (const [name, value] of this.#names) {
      for (const key of ["", ...windowsOf(name, NAME_KEY)]) {
        names.file(key, value);
      }
    }
    const [heads, tails] = [new Beginnings<T>(), new Beginnings<T>()];
    for (const [glob, value] of this.#globs) {
      const [head, tail] = endsOf(glob);
      heads.add(head, value);
      tails.add(tail, value);
    }
    return { names, heads, tails };
  }
}
