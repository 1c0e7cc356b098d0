// What the name of a variable, key, option or tool says about its value.
import { NAMES, TOOLS, WIDGETS } from "./vocabulary.ts";

const KINDS = ["password", "secret", "code", "key"] as const;

/**
 * A `password` may be any text, and a `code` is a short number. A `key` is a secret only if its value
 * looks like one, and so is a name with a `mention` of a secret before its end, as `TOKEN_ACME` has.
 */
export type SecretKind = (typeof KINDS)[number] | "mention";

/**
 * How much of what a store or a file is given is secret: all its values, all but those that are known
 * as settings (`credentials`), or those that look secret (`settings`).
 */
export type Holding = "secrets" | "credentials" | "settings";

const LONGEST_NAME = 128;

/** A quick first test. Without the look ahead, every `path` would pass as a `pat`. */
export const MAY_BE_SECRET = new RegExp(
  NAMES.credential.list
    .map((one) => one.replace(/^\*|\*.*/g, "").replaceAll("-", ".?"))
    .map((one) => (one.length > 3 || one === "key" ? one : `${one}(?![a-z])`))
    .join("|"),
  "i",
);

/** `JWT_SIGNING_KEY`, `jwtSigningKey` and `--jwt-signing-key` are all `jwt signing key`. */
export function wordsOf(name: string): string {
  return name
    .slice(-LONGEST_NAME)
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, " ")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, " ")
    .trim();
}

/** `db password old 2` without its last two words. */
function withoutVariants(words: string): string {
  const all = words.split(" ");
  const last = all.findLastIndex(
    (word) => !NAMES.variant.last.test(word) && !/^v?\d+$/.test(word),
  );
  return all.slice(0, last + 1).join(" ");
}

export function secretKindOf(name: string): SecretKind | undefined {
  if (!MAY_BE_SECRET.test(name)) return undefined;
  const words = withoutVariants(wordsOf(name));
  if (words === "key" || NAMES.shown.last.test(words)) return undefined;
  // In running text, `PASS: TestLogin` is a test's result.
  if (words === "pass") return "key";
  const kind = KINDS.find((one) => NAMES[one].last.test(words));
  if (kind) return kind;
  return isCredentialName(words) && !isDescribing(name) ? "mention" : undefined;
}

/** Whether a variable of this name is likely to hold a credential. */
export function isCredentialName(name: string): boolean {
  if (name.length > LONGEST_NAME) return true;
  const words = name.toLowerCase().replaceAll("_", " ").trim();
  // The shell's own `PWD` is a folder, and a `KEY_…` is most often one of a keyboard or a map.
  const rest = words.replace(/^(?:pwd|key)\d*\b/, "");
  return (
    NAMES.credential.anywhere.test(rest) &&
    !NAMES.about.last.test(words) &&
    !NAMES.lookup.anywhere.test(words) &&
    !/^(?:max|num|total) /.test(words)
  );
}

/** The secret's name in what describes a field of a form: `Password textbox`, `input[type=password]`. */
export function secretNameIn(label: string): string | undefined {
  if (!MAY_BE_SECRET.test(label)) return undefined;
  return [label, ...wordsOf(label).split(WIDGETS.anywhere)].find(
    (name) => ![undefined, "mention"].includes(secretKindOf(name)),
  );
}

/** `DB_HOST`, `username`: a name whose value says which thing is meant, or what is run. */
export function isDescribing(name: string): boolean {
  return NAMES.describing.last.test(wordsOf(name));
}

/** `--no-password`, `REQUIRE_TOKEN`: a name that is about a secret, and seldom holds one. */
export function isSwitch(name: string): boolean {
  return NAMES.switch.first.test(wordsOf(name));
}

/** `LOG_FORMAT`, `MAX_UPLOAD`: a name whose value says how a program works. */
export function isSetting(name: string): boolean {
  const words = wordsOf(name);
  return (
    isSwitch(name) ||
    NAMES.setting.last.test(words) ||
    NAMES.settingGroup.anywhere.test(words)
  );
}

/** Spelled as a variable of the environment. */
export function isVariable(name: string): boolean {
  return /^[A-Z][A-Z\d_]+$/.test(name);
}

export function isCapitals(name: string): boolean {
  return !/[a-z]/.test(name);
}

/** What a tool holds, going by its name and its server's. */
export function holdingOfTool(connector: string, action: string) {
  const words = `${wordsOf(connector)} ${wordsOf(action)}`;
  const holdings = ["secrets", "settings"] as const;
  return holdings.find((one) => TOOLS[one].anywhere.test(words));
}
