import { type Alias, isAlias, isMap, isNode, isScalar, isSeq } from "yaml";
import type { Refusal } from "../refusal.ts";
import { DAY, parseDuration } from "../time/duration.ts";
import type { Json } from "./json.ts";
import { oneOf, oneTypoFrom, quoted } from "./spelling.ts";

interface Source {
  file: string;
  /** The node that each alias stands for. */
  targets: Map<Alias, unknown>;
  lineAt(offset: number): number;
  refusal(line: number, cause: string): Refusal;
}

const NOTHING = /^(|~|null|Null|NULL)$/;
const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const MAX_MERGES = 4;
const MAX_DEPTH = 32;

/** A value in a YAML file. Each method reads it as one type, or throws a refusal with the file, line and fix. */
export class Field {
  readonly #source: Source;
  readonly #node: unknown;
  /** Its key, or the key of the list that it is in. */
  readonly name: string;
  readonly line: number;

  constructor(source: Source, node: unknown, name: string, line: number) {
    this.#source = source;
    this.#node = isAlias(node) ? source.targets.get(node) : node;
    this.name = name;
    this.line = line;
  }

  get file(): string {
    return this.#source.file;
  }

  get isList(): boolean {
    return isSeq(this.#node);
  }

  get isMap(): boolean {
    return isMap(this.#node);
  }

  get isUnquoted(): boolean {
    return isScalar(this.#node) && this.#node.type === "PLAIN";
  }

  get isEmpty(): boolean {
    if (!isScalar(this.#node)) return !this.#node;
    return this.isUnquoted && NOTHING.test(String(this.#node.value ?? ""));
  }

  refusal(cause: string): Refusal {
    return this.#source.refusal(this.line, cause);
  }

  /** A refusal that quotes the value, for one that this field does not accept. */
  wrong(fix: string): Refusal {
    return this.refusal(`${this.name} is ${quoted(this.text())}. ${fix}`);
  }

  text(): string {
    const node = this.#node;
    if (this.isEmpty) {
      throw this.refusal(
        `${this.name} has no value. Give it one, in quotes if it starts with #, which begins a comment.`,
      );
    }
    if (isScalar(node)) return String(node.value);
    throw this.refusal(
      `${this.name} must be a single value. Put it in quotes if it holds brackets, braces or a colon.`,
    );
  }

  /** Trimmed and in lower case, as names and keywords are compared. */
  word(): string {
    return this.text().trim().toLowerCase();
  }

  choice<Word extends string>(words: readonly Word[]): Word {
    const typed = this.word();
    const word = words.find((one) => one.toLowerCase() === typed);
    if (word === undefined) throw this.wrong(`Use ${oneOf(words)}.`);
    return word;
  }

  boolean(): boolean {
    if (/^(true|yes|on|1)$/.test(this.word())) return true;
    if (/^(false|no|off|0)$/.test(this.word())) return false;
    throw this.wrong("Use true or false.");
  }

  number(): number {
    const value = Number(this.word());
    if (NUMBER.test(this.word()) && Number.isFinite(value)) return value;
    throw this.wrong("Use a plain number, such as 5000 or 99.5.");
  }

  count(): number {
    if (/^0*[1-9]\d{0,8}(\.0+)?$/.test(this.word())) return this.number();
    throw this.wrong("Use a whole number, 1 or more.");
  }

  /** In milliseconds. */
  duration(): number {
    const duration = parseDuration(this.text());
    if (duration !== undefined) return duration;
    throw this.wrong("Use a time with its unit, such as 90m, 4h or 2d.");
  }

  /** In milliseconds, above zero and of at most `maxDays`. */
  positiveDuration(maxDays = Infinity): number {
    const duration = this.duration();
    if (duration > 0 && duration <= maxDays * DAY) return duration;
    const limit = maxDays < Infinity ? `, and of at most ${maxDays}d` : "";
    throw this.wrong(`Use a time above zero${limit}.`);
  }

  /** The items of a list. A field with no value has none. */
  list(): Field[] {
    if (this.isEmpty) return [];
    if (!isSeq(this.#node)) {
      throw this.refusal(
        `${this.name} must be a list. Start each item with "- ".`,
      );
    }
    return this.#node.items.map((item) => this.#child(item, this.name, item));
  }

  /** The items of a list, or a single value in its place. */
  items(): Field[] {
    return this.isList ? this.list() : [this];
  }

  /** As `items`, but an empty list is refused. */
  oneOrMore(): Field[] {
    const items = this.items();
    if (items.length > 0) return items;
    throw this.refusal(`${this.name} is an empty list. Give it an item.`);
  }

  /** The fields of a map, by key, with those merged in by `<<`. A field with no value has none. */
  entries(merges = 0): Map<string, Field> {
    if (this.isEmpty) return new Map();
    if (!isMap(this.#node) || merges > MAX_MERGES) {
      throw this.refusal(
        `${this.name} must hold \`key: value\` pairs. Check the indentation, and the space after each colon.`,
      );
    }
    const fields = new Map<string, Field>();
    for (const { key, value } of this.#node.items) {
      const name = isScalar(key) ? String(key.value ?? "") : String(key);
      const field = this.#child(value, name, key);
      if (name !== "<<") {
        fields.set(name, field);
        continue;
      }
      for (const base of field.oneOrMore()) {
        for (const [inherited, one] of base.entries(merges + 1)) {
          if (!fields.has(inherited)) fields.set(inherited, one);
        }
      }
    }
    return fields;
  }

  /** The fields of a map whose keys are names, which ignore case. */
  named(): Map<string, Field> {
    const fields = new Map<string, Field>();
    for (const [key, field] of this.entries()) {
      const name = key.trim().toLowerCase();
      if (fields.has(name)) {
        throw field.refusal(
          `${quoted(key)} is in ${this.name} twice, since names ignore case. Remove one.`,
        );
      }
      fields.set(name, field);
    }
    return fields;
  }

  /** The fields of a map, by the known keys. Any other key is refused, unless `onUnknown` is given to deal with it. */
  keys<Key extends string>(
    known: readonly Key[],
    onUnknown?: (field: Field) => void,
  ): Partial<Record<Key, Field>> {
    const fields: Partial<Record<Key, Field>> = {};
    for (const [name, field] of this.entries()) {
      const key = known.find((one) => one === name);
      const meant = key ? undefined : oneTypoFrom(name, known);
      if (key) fields[key] = field;
      else if (onUnknown && !meant) onUnknown(field);
      else {
        const fix = meant ? `Did you mean ${meant}?` : `Use ${oneOf(known)}.`;
        throw field.refusal(`${quoted(name)} is not a key here. ${fix}`);
      }
    }
    return fields;
  }

  /** Free-form data, typed as YAML types it: `5` is a number, and `"5"` is text. */
  json(depth = 0): Json {
    if (depth > MAX_DEPTH) {
      throw this.refusal(`${this.name} is nested over ${MAX_DEPTH} deep.`);
    }
    if (this.isEmpty) return null;
    if (this.isList) return this.list().map((item) => item.json(depth + 1));
    if (this.isMap) {
      return Object.fromEntries(
        [...this.entries()].map(([key, one]) => [key, one.json(depth + 1)]),
      );
    }
    if (this.isUnquoted && NUMBER.test(this.text())) return this.number();
    const isBoolean = this.isUnquoted && /^(true|false)$/.test(this.word());
    return isBoolean ? this.boolean() : this.text();
  }

  #child(node: unknown, name: string, start: unknown): Field {
    const offset = isNode(start) ? start.range?.[0] : undefined;
    const line = offset === undefined ? this.line : this.#source.lineAt(offset);
    return new Field(this.#source, node, name, line);
  }
}
