// What the name of a variable, key, option or tool says about its value.
import { NAMES, TOOLS, WIDGETS } from "./vocabulary.ts";

const KINDS = ["password", "secret", "code", "key"] as const;

/**
 * A `password` may be any text, and a `code` is a short number. A `key` is secret only if its value
 * looks random. The same holds for a `mention`: a name such as `TOKEN_ACME` that ends in another word.
 */
export type SecretKind = (typeof KINDS)[number] | "mention";

/**
 * Which values in a store or a file are secret: all (`secrets`), all but known settings
 * (`credentials`), or only those that look secret (`settings`).
 */
export type Sensitivity = "secrets" | "credentials" | "settings";

const MAX_NAME_LENGTH = 128;

/** A quick test that rules out most names. The lookahead keeps `path` from matching `pat`. */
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
    .slice(-MAX_NAME_LENGTH)
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, " ")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, " ")
    .trim();
}

/** Drops the endings that only say which copy is meant: `db password old 2` becomes `db password`. */
function withoutVariants(words: string): string {
  const all = words.split(" ");
  const last = all.findLastIndex(
    (word) => !NAMES.variant.test(word) && !/^v?\d+$/.test(word),
  );
  return all.slice(0, last + 1).join(" ");
}

export function secretKindOf(name: string): SecretKind | undefined {
  if (!MAY_BE_SECRET.test(name)) return undefined;
  const words = withoutVariants(wordsOf(name));
  if (words === "key" || NAMES.shown.test(words)) return undefined;
  // In running text, `PASS: TestLogin` is a test's result.
  if (words === "pass") return "key";
  const kind = KINDS.find((one) => NAMES[one].test(words));
  if (kind) return kind;
  return isCredentialName(words) && !isDescriptive(name)
    ? "mention"
    : undefined;
}

/** Whether a variable of this name is likely to hold a credential. */
export function isCredentialName(name: string): boolean {
  if (name.length > MAX_NAME_LENGTH) return true;
  const words = name.toLowerCase().replaceAll("_", " ").trim();
  // The shell's `PWD` is a folder, and `KEY_…` usually names a key of a keyboard or a map.
  const rest = words.replace(/^(?:pwd|key)\d*\b/, "");
  return (
    NAMES.credential.anywhere.test(rest) &&
    !NAMES.about.test(words) &&
    !NAMES.lookup.test(words) &&
    !/^(?:max|num|total) /.test(words)
  );
}

/** Finds the name of a secret in the label or selector of a form field: `Password textbox`, `input[type=password]`. */
export function secretNameIn(label: string): string | undefined {
  if (!MAY_BE_SECRET.test(label)) return undefined;
  return [label, ...wordsOf(label).split(WIDGETS)].find(
    (name) => ![undefined, "mention"].includes(secretKindOf(name)),
  );
}

/** Whether the value of this name identifies something or is run, as with `DB_HOST` and `username`. */
export function isDescriptive(name: string): boolean {
  return NAMES.describing.test(wordsOf(name));
}

/** Whether the name switches something, as `--no-password` and `REQUIRE_TOKEN` do. It rarely holds a secret. */
export function isSwitch(name: string): boolean {
  return NAMES.switch.test(wordsOf(name));
}

/** Whether the name is that of an ordinary setting, such as `LOG_FORMAT` or `MAX_UPLOAD`. */
export function isSetting(name: string): boolean {
  const words = wordsOf(name);
  return (
    isSwitch(name) ||
    NAMES.setting.test(words) ||
    NAMES.settingGroup.test(words)
  );
}

/** Whether the name is spelled like an environment variable. */
export function isVariable(name: string): boolean {
  return /^[A-Z][A-Z\d_]+$/.test(name);
}

export function isCapitals(name: string): boolean {
  return !/[a-z]/.test(name);
}

/** Which of a tool's values are secret, going by its name and its server's. */
export function sensitivityOfTool(connector: string, action: string) {
  const words = `${wordsOf(connector)} ${wordsOf(action)}`;
  const levels = ["secrets", "settings"] as const;
  return levels.find((one) => TOOLS[one].test(words));
}
