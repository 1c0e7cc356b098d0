// Which arguments of a tool are secret, going by their keys, by the keys beside them and by the tool.
import { isObject, type Json, type JsonObject } from "../input/json.ts";
import { merged, type Range, shifted } from "../text/range.ts";
import { secretsIn } from "./find.ts";
import { issuedTokens } from "./issued.ts";
import {
  type Holding,
  holdingOfTool,
  isDescribing,
  isVariable,
  type SecretKind,
  secretKindOf,
  secretNameIn,
  wordsOf,
} from "./names.ts";
import { variablesRunBy } from "./run-variables.ts";
import { contentSecrets, isSecretFile, storedSecrets } from "./stored.ts";
import {
  fitsName,
  isAddress,
  isName,
  isWords,
  secretPartsOf,
} from "./values.ts";
import { NAMES, TOOLS } from "./vocabulary.ts";

/** How a value is read, beside the search that all text gets. */
export type Reading =
  | { as: "text" }
  /** A path or a recipient may be spelled `token=x`, and is still what a person decides on. */
  | { as: "target" }
  /** An address by itself, in which no sign is an operator of a shell. */
  | { as: "link" }
  /** Part of a file of translations. */
  | { as: "wording" }
  | { as: "file"; path: string }
  | { as: "secret"; name: string; kind: SecretKind; mayBeName: boolean }
  | { as: "stored"; name: string; holding: Holding };

/** What is known of the tool. */
export interface Tool {
  holding?: Holding;
  /** It acts on a secret that it is told the name of. */
  chooses: boolean;
  /** It types into the fields of a page. */
  types: boolean;
  root?: string;
  /** The variables whose values the call runs. */
  runs: ReadonlySet<string>;
}

export const AS_TEXT: Reading = { as: "text" };

const TARGET_KEY = /^(to|b?cc|recipient|(file_?)?path)$/i;
const FILE_KEY = /path$|file(_?name)?$|^destination$/i;
const COMMAND_KEY = /^(?:commands?|cmd|script|args|argv)$/i;
const SCRIPT_FILE = /\.(?:(?:ba|z)?sh|envrc|bashrc|zshrc|profile)$/;
const LINK_KEY = /(?:ur[li]|dsn|connection(?:_?string)?)$/i;
/** What says whose `value` it is, as in `{ name: "DB_PASSWORD", value }`. */
const NAME_KEY = /^(?:name|key)$/i;
/** What says where a tool types. In other tools, one of these could be added only to hide a text. */
const FIELD_KEY =
  /^(?:name|key|element|selector|locator|label|placeholder|field|target|id|type|description)$/i;
/** What says which secret is meant, so that a `secret` beside it is the value. */
const WHICH_KEY = /^(?:secret_?)?(?:name|id|key|path)$/i;
const CHOSEN_KEY =
  /^(?:(?:old|source|from|api|access|deploy) )?(?:secret|credential|token|key)$/;
/** A call that chooses a secret has few arguments. */
const MOST_KEYS = 20;
const TRANSLATIONS =
  /(?:^|\/)(?:locales?|i18n|lang|messages|translations)\/|(?:^|\/)[a-z]{2}(?:[-_][A-Z]{2})?\.(?:json|ya?ml)$/;
/** Keys with a secret for each of their members. */
const HOLDS_MANY = /(secrets|credentials?|creds|passwords|cookies|keys)$/i;
/** These mean a secret as a key, though in running text they only may. */
const SECRET_KEY = /(secrets|authorization|cookies?)$|^auth$/i;
/** These also name a coin, a colour, or a way to sign in. */
const LOOSE_KEY =
  /^(?:(?:from|to|buy|sell|base|quote|input|output|design) )?token$|^(?:auth|authorization|cookie)$/;

/** The arguments that a shell reads. In other text, `$TOKEN` between backticks is only a mention. */
function scriptsIn(args: JsonObject): string[] {
  const writesScript = textsUnder(args, FILE_KEY).some((path) =>
    SCRIPT_FILE.test(path),
  );
  return Object.entries(args).flatMap(([key, value]) => {
    if (!COMMAND_KEY.test(key) && !(writesScript && mayBeWritten(key)))
      return [];
    const texts = [value].flat().filter((one) => typeof one === "string");
    return texts.filter((text) => !text.startsWith("*** Begin Patch"));
  });
}

export function toolOf(
  args: JsonObject,
  connector = "",
  action = "",
  root?: string,
): Tool {
  const holding = holdingOfTool(connector, action);
  const words = wordsOf(action);
  const chooses = !!holding && TOOLS.choosing.anywhere.test(words);
  const types = TOOLS.typing.anywhere.test(words);
  const runs = new Set(
    scriptsIn(args).flatMap((script) => [...variablesRunBy(script)]),
  );
  return { holding, chooses, types, root, runs };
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

const isValueKey = (key: string) => NAMES.value.last.test(wordsOf(key));
const mayBeWritten = (key: string) =>
  /^(old|new)/i.test(key) || NAMES.written.last.test(wordsOf(key));

/** How a member is read that has no secret's name itself, inside a value that is read as `outer`. */
function inherited(key: string, outer: Reading): Reading | undefined {
  if (outer.as === "file" || outer.as === "wording") return outer;
  if (outer.as !== "secret" && outer.as !== "stored") return undefined;
  if (outer.as === "secret" && isValueKey(key)) return outer;
  const holdsMany = HOLDS_MANY.test(outer.name) ? "secrets" : "settings";
  const holding = outer.as === "stored" ? outer.holding : holdsMany;
  return { as: "stored", name: isValueKey(key) ? "" : key, holding };
}

/** Some objects say that they are a secret: a manifest of Kubernetes, or a parameter of AWS. */
function holdingOf(object: JsonObject, tool: Tool): Holding | undefined {
  const isManifest = object.kind === "Secret" && isObject(object.metadata);
  const isParameter = (object.Type ?? object.type) === "SecureString";
  return isManifest || isParameter ? "secrets" : tool.holding;
}

/** Whether a value under a secret's name may only say which secret, coin or way to sign in is meant. */
function mayBeName(key: string, value: Json, keys: string[], tool: Tool) {
  if (Array.isArray(value) && /secrets$/i.test(key)) return true;
  if (typeof value === "string" && LOOSE_KEY.test(wordsOf(key))) {
    if (/^[a-z.]{1,20}$/i.test(value)) return true;
  }
  if (!tool.holding || !CHOSEN_KEY.test(wordsOf(key))) return false;
  if (keys.length > MOST_KEYS || keys.some((one) => WHICH_KEY.test(one))) {
    return false;
  }
  return tool.chooses || keys.some(isValueKey);
}

/** Gives the reading of each member of an object. */
export function readingsIn(object: JsonObject, outer: Reading, tool: Tool) {
  const keys = Object.keys(object);
  const labels = textsUnder(object, tool.types ? FIELD_KEY : NAME_KEY);
  const label = labels.map(secretNameIn).find(Boolean);
  const variable = labels.find(isVariable) ?? "";
  const labelled = tool.types ? /^(?:value|text|keys|input)s?$/i : /^value$/i;
  // Most calls that name a file only read it.
  const mayWrite = keys.some(mayBeWritten);
  const paths = mayWrite ? textsUnder(object, FILE_KEY) : [];
  const file = paths.find((path) => isSecretFile(path, tool.root));
  const isWording = paths.some((path) => TRANSLATIONS.test(path));
  const holding = holdingOf(object, tool);

  return (key: string, value: Json): Reading => {
    const isText = typeof value === "string";
    if (isText && tool.runs.has(key)) return AS_TEXT;
    if (isText && TARGET_KEY.test(key) && !/[?\s]|:\/\//.test(value)) {
      return { as: "target" };
    }
    if (
      isText &&
      LINK_KEY.test(key.slice(-40)) &&
      /^[\w+]+:\/\/[^\s']+$/.test(value)
    ) {
      if (outer.as === "text") return { as: "link" };
    }
    const name = label && labelled.test(key) ? label : key;
    const kind = kindOfKey(name);
    if (kind && kind !== "key" && kind !== "mention") {
      return {
        as: "secret",
        name,
        kind,
        mayBeName: mayBeName(key, value, keys, tool),
      };
    }
    const within = inherited(key, outer);
    const isStored = holding === "secrets" ? outer.as !== "secret" : !within;
    if (holding && isStored && isValueKey(key)) {
      return {
        as: "stored",
        name: holding === "settings" ? variable : "",
        holding,
      };
    }
    if (within) return within;
    if (kind) return { as: "secret", name, kind, mayBeName: false };
    if (file && mayBeWritten(key)) return { as: "file", path: file };
    if (isWording && mayBeWritten(key)) return { as: "wording" };
    if (!holding || (isText && isDescribing(key))) return AS_TEXT;
    const mayHoldValues =
      mayBeWritten(key) || (holding === "secrets" && isObject(value));
    return mayHoldValues
      ? { as: "stored", name: key, holding: "settings" }
      : AS_TEXT;
  };
}

function secretsUnderName(text: string, reading: Reading & { as: "secret" }) {
  const { name, kind, mayBeName } = reading;
  if (!fitsName(text, name, kind) || (mayBeName && isName(text))) return [];
  // A file of credentials or a key has all kinds of characters in it, and is no command.
  if (/^\{\s*"|^-----BEGIN /.test(text)) return [[0, text.length] as Range];
  if (kind !== "password" && isAddress(text)) return [];
  return secretPartsOf(text, kind === "password");
}

/** In order and apart. */
export function secretsAs(text: string, reading: Reading): Range[] {
  const beside = (own: Range[]) => merged([...own, ...secretsIn(text)]);
  switch (reading.as) {
    case "text":
      return secretsIn(text);
    case "target":
      return [...issuedTokens(text)];
    case "link":
      return shifted(secretsIn(`'${text}'`), -1);
    case "wording":
      return secretsIn(text).filter((range) => !isWords(text.slice(...range)));
    case "file":
      return beside(contentSecrets(text, "credentials", reading.path));
    case "secret":
      return beside(secretsUnderName(text, reading));
    case "stored":
      return beside(
        /^\{|\n/.test(text)
          ? contentSecrets(text, reading.holding)
          : storedSecrets(text, reading.name, reading.holding),
      );
  }
}
