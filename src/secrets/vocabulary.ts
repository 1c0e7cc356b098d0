// Loads policies/catalogue/secrets.yaml, which describes what secrets look like and explains each list.
import { pathPattern, readCatalogue, splitWords } from "../input/catalogue.ts";

const file = readCatalogue<{
  names: Record<string, string>;
  wording: string;
  widgets: string;
  questions: Record<"choice" | "reply", string>;
  tools: Record<"secrets" | "settings" | "choosing" | "typing", string>;
  stores: Record<string, string>;
  passwords: { options: Record<string, string>; prefixes: string[] };
  tokens: Record<"distinctive" | "plain", Record<string, string>> & {
    searches: string[];
  };
  files: string[];
  "other-files": string[];
}>("secrets");

/** Patterns that find a list's words and phrases in a name, once it is in lower case with spaces between its words. */
function phrases(...lists: (string | undefined)[]) {
  const list = lists.flatMap((one) => splitWords(one));
  const any = list
    .map((one) => (one.startsWith("*") ? one.slice(1) : `\\b${one}`))
    .join("|")
    .replaceAll("-", " ?")
    .replaceAll("*", ".{0,30}");
  return {
    list,
    first: new RegExp(`^(?:${any}) `),
    last: new RegExp(`(?:${any})$`),
    anywhere: new RegExp(`(?:${any})(?:\\b|\\d+$)`),
  };
}

const names = (...lists: string[]) =>
  phrases(...lists.map((list) => file.names[list]));

export const NAMES = {
  password: names("password").last,
  secret: names("secret").last,
  code: names("code").last,
  key: names("key").last,
  credential: names("password", "secret", "code", "key", "address"),
  variant: names("variant").last,
  about: names("about").last,
  lookup: names("lookup").anywhere,
  shown: names("lookup", "shown").last,
  switch: names("switch").first,
  describing: names("about", "describing").last,
  setting: names("setting").last,
  settingGroup: names("setting-group").anywhere,
  value: names("value").last,
  written: names("value", "content").last,
};

export const PASSWORDS = file.passwords;
export const WORDING = phrases(file.wording).anywhere;
export const WIDGETS = phrases(file.widgets).anywhere;
export const QUESTIONS = {
  choice: phrases(file.questions.choice).first,
  reply: phrases(file.questions.reply).anywhere,
};
export const TOOLS = {
  secrets: phrases(file.tools.secrets).anywhere,
  settings: phrases(file.tools.settings).anywhere,
  typing: phrases(file.tools.typing).anywhere,
  choosing: phrases(file.tools.choosing).anywhere,
};

/** A command that stores a value, such as `gh secret set`. */
export interface Store {
  /** Its program and subcommands, each as a list of spellings. */
  path: string[][];
  /** The options and other places in which it takes the value. */
  takes: string[];
}

export const STORES = Object.entries(file.stores).map(
  ([path, takes]): Store => ({
    path: splitWords(path).map((word) => word.split("|")),
    takes: splitWords(takes),
  }),
);

const { distinctive, plain, searches } = file.tokens;
const shapes = [distinctive, plain]
  .flatMap((group) => Object.entries(group))
  .map(([start, rest]) => `(?:${start})${rest}`);

/** Matches a whole token. A Telegram bot's token follows `/bot` in a URL. */
export const TOKEN = new RegExp(
  String.raw`(?:(?<![\w@-])|(?<=/bot))(?:${shapes.join("|")})`,
  "g",
);

/** Matches a search pattern that is aimed at tokens or private keys. */
export const TOKEN_SEARCH = new RegExp(
  [`\\b(?:${Object.keys(distinctive).join("|")})`, ...searches].join("|"),
);

export const FILES = pathPattern(file.files);
export const OTHER_FILES = pathPattern(file["other-files"], true);

/** The path must start with `/`, `~/` or `./`. */
export function holdsCredentials(path: string): boolean {
  return FILES.test(path) && !OTHER_FILES.test(path);
}
