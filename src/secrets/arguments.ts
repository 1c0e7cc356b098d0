// Which arguments of a tool are secret, going by their keys, by the keys beside them and by the tool.
import type { Json, JsonObject } from "../input/json.ts";
import { merged, type Range } from "../text/range.ts";
import { secretsIn } from "./find.ts";
import { issuedTokens } from "./issued.ts";
import {
  type Holding,
  holdingOfTool,
  isDescribing,
  type SecretKind,
  secretKindOf,
  secretNameIn,
  wordsOf,
} from "./names.ts";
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
  root?: string;
}

export const AS_TEXT: Reading = { as: "text" };

const TARGET_KEY = /^(to|b?cc|recipient|(file_?)?path)$/i;
const FILE_KEY = /path$|file(_?name)?$|^destination$/i;
/** What says whose `value` or `text` it is, as in `{ name: "DB_PASSWORD", value }`. */
const LABEL_KEY =
  /^(name|key|element|selector|locator|label|placeholder|field|target|id|type)$/i;
const TRANSLATIONS =
  /(?:^|\/)(?:locales?|i18n|lang|messages|translations)\/|(?:^|\/)[a-z]{2}(?:[-_][A-Z]{2})?\.(?:json|ya?ml)$/;
/** Keys with a secret for each of their members. */
const HOLDS_MANY = /(secrets|credentials?|creds|passwords|cookies|keys)$/i;
/** These mean a secret as a key, though in running text they only may. */
const SECRET_KEY = /(secrets|authorization|cookies?)$|^auth$/i;
/** These also name a coin, a colour, or a way to sign in. */
const LOOSE_KEY =
  /^(?:(?:from|to|buy|sell|base|quote|input|output|design) )?token$|^auth(?:orization)?$/;

export function toolOf(connector = "", action = "", root?: string): Tool {
  const holding = holdingOfTool(connector, action);
  const chooses = !!holding && TOOLS.choosing.anywhere.test(wordsOf(action));
  return { holding, chooses, root };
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

/** Gives the reading of each member of an object. */
export function readingsIn(object: JsonObject, outer: Reading, tool: Tool) {
  const labels = textsUnder(object, LABEL_KEY);
  const label = labels.map(secretNameIn).find(Boolean);
  // Most calls that name a file only read it.
  const mayWrite = Object.keys(object).some(mayBeWritten);
  const paths = mayWrite ? textsUnder(object, FILE_KEY) : [];
  const file = paths.find((path) => isSecretFile(path, tool.root));
  const isWording = paths.some((path) => TRANSLATIONS.test(path));
  const holding = object.kind === "Secret" ? "secrets" : tool.holding;
  // With a value beside it, `secret` says where that value goes.
  const chooses =
    tool.chooses || (!!holding && Object.keys(object).some(isValueKey));

  return (key: string, value: Json): Reading => {
    const isText = typeof value === "string";
    if (isText && TARGET_KEY.test(key) && !/[?\s]|:\/\//.test(value)) {
      return { as: "target" };
    }
    const name =
      label && /^(value|text|keys|input)s?$/i.test(key) ? label : key;
    const kind = kindOfKey(name);
    const isSure = kind && kind !== "key" && kind !== "mention";
    if (isSure) {
      const isList = Array.isArray(value) && /secrets$/i.test(key);
      const isChosen = chooses && name === key && kind === "secret";
      const isLoose =
        isText && LOOSE_KEY.test(wordsOf(key)) && /^[a-z.]{1,20}$/i.test(value);
      return {
        as: "secret",
        name,
        kind,
        mayBeName: isList || isChosen || isLoose,
      };
    }
    const within = inherited(key, outer);
    const isStored = holding === "secrets" ? outer.as !== "secret" : !within;
    if (holding && isStored && isValueKey(key)) {
      return { as: "stored", name: "", holding };
    }
    if (within) return within;
    if (kind) return { as: "secret", name, kind, mayBeName: false };
    if (!file && !isWording && !holding) return AS_TEXT;
    if (!mayBeWritten(key)) return AS_TEXT;
    if (file) return { as: "file", path: file };
    if (!holding) return { as: "wording" };
    const isShown = isText && isDescribing(key);
    return isShown ? AS_TEXT : { as: "stored", name: key, holding: "settings" };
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
    case "wording":
      return secretsIn(text).filter((range) => !isWords(text.slice(...range)));
    case "file":
      return beside(contentSecrets(text, "settings", reading.path));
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
