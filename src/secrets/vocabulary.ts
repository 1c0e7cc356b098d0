// What a secret looks like is data, in policies/catalogue/secrets.yaml. This reads it.
import { readPaths, shippedFile } from "../input/shipped-file.ts";
import type { Field } from "../input/yaml-field.ts";

const file = shippedFile("secrets.yaml").keys([
  "names",
  "wording",
  "widgets",
  "questions",
  "tools",
  "stores",
  "tokens",
  "files",
  "other-files",
]);

const wordsIn = (field?: Field) => field?.text().split(/\s+/) ?? [];
const entriesOf = (field?: Field) => [...(field?.entries() ?? [])];

/** Finds a list's words and phrases in a name that is spelled as small words with spaces between. */
export class Words {
  readonly list: string[];
  readonly first: RegExp;
  readonly last: RegExp;
  readonly anywhere: RegExp;

  constructor(...fields: (Field | undefined)[]) {
    this.list = fields.flatMap(wordsIn);
    const any = this.list
      .map((one) => (one.startsWith("*") ? one.slice(1) : `\\b${one}`))
      .join("|")
      .replaceAll("-", " ?")
      .replaceAll("*", ".{0,30}");
    this.first = new RegExp(`^(?:${any}) `);
    this.last = new RegExp(`(?:${any})$`);
    this.anywhere = new RegExp(`(?:${any})(?:\\b|\\d+$)`);
  }
}

const names = file.names?.entries();
const named = (...lists: string[]) =>
  new Words(...lists.map((list) => names?.get(list)));

export const NAMES = {
  password: named("password"),
  secret: named("secret"),
  code: named("code"),
  key: named("key"),
  credential: named("password", "secret", "code", "key", "address"),
  variant: named("variant"),
  about: named("about"),
  lookup: named("lookup"),
  shown: named("lookup", "shown"),
  switch: named("switch"),
  describing: named("about", "describing"),
  setting: named("setting"),
  settingGroup: named("setting-group"),
  value: named("value"),
  written: named("value", "content"),
};

export const WORDING = new Words(file.wording);
export const WIDGETS = new Words(file.widgets);

const questions = file.questions?.keys(["choice", "reply"]);
export const QUESTIONS = {
  choice: new Words(questions?.choice),
  reply: new Words(questions?.reply),
};

const tools = file.tools?.keys(["secrets", "settings", "choosing", "typing"]);
export const TOOLS = {
  secrets: new Words(tools?.secrets),
  settings: new Words(tools?.settings),
  typing: new Words(tools?.typing),
  choosing: new Words(tools?.choosing),
};

/** A command that stores a value. */
export interface Store {
  /** Its program and its subcommands, each with its other spellings. */
  words: string[][];
  /** The options and other places in which it takes the value. */
  takes: string[];
}

export const STORES: Store[] = entriesOf(file.stores).map(([words, takes]) => ({
  words: words.split(" ").map((word) => word.split("|")),
  takes: wordsIn(takes),
}));

const tokens = file.tokens?.keys(["telling", "plain", "searches"]);
const telling = entriesOf(tokens?.telling);

/** The sources of regular expressions. */
export const TOKENS = {
  shapes: [...telling, ...entriesOf(tokens?.plain)].map(
    ([start, rest]) => `(?:${start})${rest.text()}`,
  ),
  searches: [
    ...telling.map(([start]) => `\\b(?:${start})`),
    ...(tokens?.searches?.list().map((one) => one.text()) ?? []),
  ],
};

const FILES = readPaths(file.files);
const OTHER_FILES = readPaths(file["other-files"], true);

/** The path starts with `/`, `~/` or `./`. */
export function holdsCredentials(path: string): boolean {
  return FILES.test(path) && !OTHER_FILES.test(path);
}
