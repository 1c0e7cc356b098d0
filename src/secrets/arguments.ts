// Decides which arguments of a tool call are secret, from their keys, the keys beside them and the tool's name.
import { exactPattern } from "../input/catalogue.ts";
import { isObject, type Json, type JsonObject } from "../input/json.ts";
import { merged, type Range, shifted } from "../text/range.ts";
import { secretsIn, tokensIn } from "./find.ts";
import {
  isDescriptive,
  isVariable,
  type SecretKind,
  type Sensitivity,
  secretKindOf,
  secretNameIn,
  sensitivityOfTool,
  wordsOf,
} from "./names.ts";
import { variablesRunBy } from "./run-variables.ts";
import { contentSecrets, isSecretFile, storedSecrets } from "./stored.ts";
import {
  fitsName,
  isEmailAddress,
  isName,
  isProse,
  secretPartsOf,
} from "./values.ts";
import { NAMES, TOOLS } from "./vocabulary.ts";

/** What kind of value an argument holds, which decides how it is searched for secrets. */
export type Reading =
  | { as: "text" }
  /** A path or a recipient. It must stay visible even if it is spelled like `token=x`. */
  | { as: "target" }
  /** A URL on its own, in which `&` and `;` are not shell operators. */
  | { as: "link" }
  /** Part of a file of translations. */
  | { as: "translation" }
  | { as: "file"; path: string }
  | { as: "secret"; name: string; kind: SecretKind; mayBeName: boolean }
  | { as: "stored"; name: string; sensitivity: Sensitivity };

/** What the tool's name and arguments reveal about it. */
export interface Tool {
  sensitivity?: Sensitivity;
  /** It is given the name of a secret to act on, as `delete_secret` is. */
  takesSecretName: boolean;
  /** It types into the fields of a page. */
  fillsForms: boolean;
  /** The workspace's root. */
  root?: string;
  /** The variables whose values the call runs as commands. */
  variablesRun: ReadonlySet<string>;
}

export const AS_TEXT: Reading = { as: "text" };

const TARGET_KEY = /^(to|b?cc|recipient|(file_?)?path)$/i;
const FILE_KEY = /path$|file(_?name)?$|^destination$/i;
const COMMAND_KEY = /^(?:commands?|cmd|script|args|argv)$/i;
const SCRIPT_FILE = /\.(?:(?:ba|z)?sh|envrc|bashrc|zshrc|profile)$/;
const LINK_KEY = /(?:ur[li]|dsn|connection(?:_?string)?)$/i;
const LINK = /^[\w+]+:\/\/[^\s']+$/;
/** Keys that name the `value` beside them, as in `{ name: "DB_PASSWORD", value }`. */
const NAME_KEY = /^(?:name|key)$/i;
/** Keys that name a form field. They only count for tools that type, since an agent could add one to hide a text. */
const FIELD_KEY = exactPattern("masks.field-keys", "i");
/** Keys that identify a secret. With one of them present, a `secret` key holds the value. */
const SECRET_ID_KEY = /^(?:secret_?)?(?:name|id|key|path)$/i;
const CHOSEN_KEY =
  /^(?:(?:old|source|from|api|access|deploy) )?(?:secret|credential|token|key)$/;
/** A call that chooses a secret has few arguments. */
const MAX_CHOOSING_KEYS = 20;
const TRANSLATIONS =
  /(?:^|\/)(?:locales?|i18n|lang|messages|translations)\/|(?:^|\/)[a-z]{2}(?:[-_][A-Z]{2})?\.(?:json|ya?ml)$/;
/** Keys whose members are all secrets. */
const HOLDS_MANY = /(secrets|credentials?|creds|passwords|cookies|keys)$/i;
/** As the key of an argument these always mean a secret, though in running text they may not. */
const SECRET_KEY = /(secrets|authorization|cookies?)$|^auth$/i;
/** These keys can also name a cryptocurrency, a design token or a sign-in method. */
const AMBIGUOUS_KEY =
  /^(?:(?:from|to|buy|sell|base|quote|input|output|design) )?token$|^(?:auth|authorization|cookie)$/;

/** The arguments that a shell will run. In any other text, `$TOKEN` between backticks runs nothing. */
function scriptsIn(args: JsonObject): string[] {
  const writesScript = textsUnder(args, FILE_KEY).some((path) =>
    SCRIPT_FILE.test(path),
  );
  return Object.entries(args).flatMap(([key, value]) => {
    if (!COMMAND_KEY.test(key) && !(writesScript && mayHoldContent(key)))
      return [];
    const texts = [value].flat().filter((one) => typeof one === "string");
    return texts.filter((text) => !text.startsWith("*** Begin Patch"));
  });
}

export function describeTool(
  args: JsonObject,
  connector = "",
  action = "",
  root?: string,
): Tool {
  const sensitivity = sensitivityOfTool(connector, action);
  const words = wordsOf(action);
  const takesSecretName = !!sensitivity && TOOLS.choosing.test(words);
  const fillsForms = TOOLS.typing.test(words);
  const run = scriptsIn(args).flatMap((script) => [...variablesRunBy(script)]);
  const variablesRun = new Set(run);
  return { sensitivity, takesSecretName, fillsForms, root, variablesRun };
}

function kindOfKey(key: string): SecretKind | undefined {
  const kind = secretKindOf(key);
  if (/^pass$/i.test(key)) return "password";
  return kind === "key" && SECRET_KEY.test(key) ? "secret" : kind;
}

function textsUnder(object: JsonObject, keys: RegExp): string[] {
  return Object.entries(object).flatMap(([key, value]) =>
    typeof value === "string" && keys.test(key.slice(-40)) ? value : [],
  );
}

const isValueKey = (key: string) => NAMES.value.test(wordsOf(key));
const mayHoldContent = (key: string) =>
  /^(old|new)/i.test(key) || NAMES.written.test(wordsOf(key));

/** The reading that a member inherits from the object around it, if its own key does not name a secret. */
function inherited(key: string, outer: Reading): Reading | undefined {
  if (outer.as === "file" || outer.as === "translation") return outer;
  if (outer.as !== "secret" && outer.as !== "stored") return undefined;
  if (outer.as === "secret" && isValueKey(key)) return outer;
  const holdsMany = HOLDS_MANY.test(outer.name) ? "secrets" : "settings";
  const sensitivity = outer.as === "stored" ? outer.sensitivity : holdsMany;
  return { as: "stored", name: isValueKey(key) ? "" : key, sensitivity };
}

/** A Kubernetes Secret and an AWS SecureString parameter declare that they hold secrets. */
function sensitivityOf(object: JsonObject, tool: Tool) {
  const isManifest = object.kind === "Secret" && isObject(object.metadata);
  const isParameter = (object.Type ?? object.type) === "SecureString";
  return isManifest || isParameter ? "secrets" : tool.sensitivity;
}

/** Whether a value under a secret's key may just be the name of a secret, a coin or a sign-in method. */
function mayBeName(key: string, value: Json, keys: string[], tool: Tool) {
  if (Array.isArray(value) && /secrets$/i.test(key)) return true;
  if (typeof value === "string" && AMBIGUOUS_KEY.test(wordsOf(key))) {
    if (/^[a-z.]{1,20}$/i.test(value)) return true;
  }
  if (!tool.sensitivity || !CHOSEN_KEY.test(wordsOf(key))) return false;
  if (keys.length > MAX_CHOOSING_KEYS) return false;
  if (keys.some((one) => SECRET_ID_KEY.test(one))) return false;
  return tool.takesSecretName || keys.some(isValueKey);
}

/** Returns a function that gives the reading for each member of the object. */
export function readingsIn(object: JsonObject, outer: Reading, tool: Tool) {
  const keys = Object.keys(object);
  const labels = textsUnder(object, tool.fillsForms ? FIELD_KEY : NAME_KEY);
  const label = labels.map(secretNameIn).find(Boolean);
  const variable = labels.find(isVariable) ?? "";
  const labelled = tool.fillsForms
    ? /^(?:value|text|keys|input)s?$/i
    : /^value$/i;
  // Most calls that name a file only read it.
  const mayWrite = keys.some(mayHoldContent);
  const paths = mayWrite ? textsUnder(object, FILE_KEY) : [];
  const file = paths.find((path) => isSecretFile(path, tool.root));
  const isTranslation = paths.some((path) => TRANSLATIONS.test(path));
  const sensitivity = sensitivityOf(object, tool);

  return (key: string, value: Json): Reading => {
    const isText = typeof value === "string";
    if (isText && tool.variablesRun.has(key)) return AS_TEXT;
    if (isText && TARGET_KEY.test(key) && !/[?\s]|:\/\//.test(value)) {
      return { as: "target" };
    }
    const isLink = isText && LINK_KEY.test(key.slice(-40)) && LINK.test(value);
    if (isLink && outer.as === "text") return { as: "link" };
    const name = label && labelled.test(key) ? label : key;
    const kind = kindOfKey(name);
    if (kind && kind !== "key" && kind !== "mention") {
      const isAmbiguous = mayBeName(key, value, keys, tool);
      return { as: "secret", name, kind, mayBeName: isAmbiguous };
    }
    const fromOuter = inherited(key, outer);
    const isStored =
      sensitivity === "secrets" ? outer.as !== "secret" : !fromOuter;
    if (sensitivity && isStored && isValueKey(key)) {
      const storedAs = sensitivity === "settings" ? variable : "";
      return { as: "stored", name: storedAs, sensitivity };
    }
    if (fromOuter) return fromOuter;
    if (kind) return { as: "secret", name, kind, mayBeName: false };
    if (file && mayHoldContent(key)) return { as: "file", path: file };
    if (isTranslation && mayHoldContent(key)) return { as: "translation" };
    if (!sensitivity || (isText && isDescriptive(key))) return AS_TEXT;
    const mayHoldValues =
      mayHoldContent(key) || (sensitivity === "secrets" && isObject(value));
    return mayHoldValues
      ? { as: "stored", name: key, sensitivity: "settings" }
      : AS_TEXT;
  };
}

function secretsUnderName(text: string, reading: Reading & { as: "secret" }) {
  const { name, kind, mayBeName } = reading;
  if (!fitsName(text, name, kind) || (mayBeName && isName(text))) return [];
  // A JSON credential or a private key is masked whole, although its punctuation could look like a command.
  if (/^\{\s*"|^-----BEGIN /.test(text)) return [[0, text.length] as Range];
  if (kind !== "password" && isEmailAddress(text)) return [];
  return secretPartsOf(text, kind === "password");
}

/** The secrets in one value. The ranges are sorted and do not overlap. */
export function secretsAs(text: string, reading: Reading): Range[] {
  const withGeneral = (own: Range[]) => merged([...own, ...secretsIn(text)]);
  switch (reading.as) {
    case "text":
      return secretsIn(text);
    case "target":
      return tokensIn(text);
    case "link":
      return shifted(secretsIn(`'${text}'`), -1);
    case "translation":
      return secretsIn(text).filter((range) => !isProse(text.slice(...range)));
    case "file":
      return withGeneral(contentSecrets(text, "credentials", reading.path));
    case "secret":
      return withGeneral(secretsUnderName(text, reading));
    case "stored":
      return withGeneral(
        /^\{|\n/.test(text)
          ? contentSecrets(text, reading.sensitivity)
          : storedSecrets(text, reading.name, reading.sensitivity),
      );
  }
}
