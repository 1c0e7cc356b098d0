// Reads the catalogue: the data about programs, paths, tools and secrets in policies/catalogue/.
import { readFileSync } from "node:fs";
import { IS_BUILT, shippedPolicy } from "./shipped.ts";
import type { Field } from "./yaml-field.ts";
import { parseYaml } from "./yaml-file.ts";

export function parseCatalogueFile(file: string): Field {
  return parseYaml(
    readFileSync(shippedPolicy(`catalogue/${file}`), "utf8"),
    file,
  );
}

/** Parsing YAML is slow, so the build stores what `compile` returns, and the built program reads that. */
export function readCatalogue<Data>(
  name: string,
  compile = () => parseCatalogueFile(`${name}.yaml`).json() as Data,
): Data {
  if (!IS_BUILT) return compile();
  const compiled = new URL(`../../catalogue/${name}.json`, import.meta.url);
  return JSON.parse(readFileSync(compiled, "utf8"));
}

export const splitWords = (text = ""): string[] => text.match(/\S+/g) ?? [];

/** Converts a pattern with `*` and `{a,b}` to the source of a regular expression. */
function regexSource(pattern: string, star: string): string {
  return pattern
    .replace(/[.+^$()|[\]\\]/g, "\\$&")
    .replaceAll("*", star)
    .replace(/\{(.*?)\}/g, (_, list) => `(?:${list.replaceAll(",", "|")})`);
}

/** Matches the paths of a list in places.yaml or secrets.yaml. Unless `isExact`, it also matches all that is below them. */
export function pathPattern(paths: string[], isExact = false): RegExp {
  const sources = paths.map((path) => {
    const start = /^[/~]/.test(path) ? "^" : "/";
    return start + regexSource(path, "[^/]*");
  });
  const end = isExact ? "$" : "(?:/|$)";
  return new RegExp(`(?:${sources.join("|")})${end}`, "i");
}

/** The source of a regular expression for any of these words, in which `*` stands for letters. */
export function wordsPattern(words: string | string[]): string {
  const sources = [words]
    .flat()
    .flatMap(splitWords)
    .map((word) => regexSource(word, "\\w*"));
  return `(?:${sources.join("|")})`;
}

type WordList = string | { words?: string | string[]; patterns?: string[] };

let wordLists: Record<string, Record<string, WordList>> | undefined;

/** A list of words.yaml, by a name such as `tasks.ships`. */
export function wordList(name: string) {
  wordLists ??= readCatalogue<NonNullable<typeof wordLists>>("words");
  const [group = "", key = ""] = name.split(".");
  const list = wordLists[group]?.[key];
  if (!list) throw new Error(`The catalogue has no word list named ${name}.`);
  const { words = [], patterns = [] } =
    typeof list === "string" ? { words: list } : list;
  return { words: [words].flat().flatMap(splitWords), patterns };
}

function alternatives(name: string, boundary: string): string {
  const { words, patterns } = wordList(name);
  const anyWord = `${boundary}${wordsPattern(words)}${boundary}`;
  const first = words.length > 0 ? [anyWord] : [];
  return `(?:${[...first, ...patterns].join("|")})`;
}

/** Any entry of a word list, for use inside a larger regular expression. */
export const anyEntry = (name: string) => alternatives(name, "");

/** Matches text that is exactly one entry of a word list. */
export const exactPattern = (name: string, flags?: string) =>
  new RegExp(`^${anyEntry(name)}$`, flags);

/** Matches text that contains an entry of a word list. */
export const searchPattern = (name: string, flags?: string) =>
  new RegExp(alternatives(name, "\\b"), flags);
