// Finds values that are secret because of where they go: into a secret store or a credentials file.
import type { Span } from "../shell/spans.ts";
import { type Range, shifted } from "../text/range.ts";
import { rangeOf, spansIn } from "./matches.ts";
import {
  isCredentialName,
  isDescriptive,
  isSetting,
  isVariable,
  type Sensitivity,
  secretKindOf,
  wordsOf,
} from "./names.ts";
import {
  fitsName,
  isTarget,
  looksLikeCommand,
  looksRandom,
  looksSecret,
  mustBeShown,
  secretPartsOf,
  unquotedPartsOf,
} from "./values.ts";
import { holdsCredentials } from "./vocabulary.ts";

const MAX_PATH_LENGTH = 1000;
const HOME = /^(?:\$\{?HOME\}?|\/root|(?:[a-z]:)?\/(?:home|Users)\/[^/]+)\//i;

const SUBSTITUTION = /\$\(|`/;
/** Inside a quoted string, a line may end with a written `\n`. */
const LINE = /(?:[^\r\n\\]|\\(?!n))+(?:\\n)?|\\n/g;
const INDENT = /^\s*(?:(?:#+|-|export|set) +)*/;
const PAIR =
  /^["']?(?:([\w.:/@-]{1,200})["']?[ \t]{0,40}=|([\w.-]{1,200})["']?:(?!\/\/))[ \t]{0,40}(?=[^\s=])/;
const JSON_PAIR = /"([^"\\]{1,200})\\?" ?: ?\\?"((?:[^"\\]|\\[^"])*)/dg;
const QUOTED = /^(?:"((?:[^"\\]|\\.)*)"|'([^']*)')/;
/** Files whose lines are not name-value pairs. The capture group is the secret. */
const SPECIAL_FORMATS: [file: RegExp, secret: RegExp][] = [
  [/netrc$/, /\b(?:password|account)\s{1,40}("[^"\n]*"|\S+)/dg],
  [/pgpass(?:\.conf)?$/, /^(?:[^:\n]{1,200}:){4}(.+)/dgm],
];

/** Whether a file holds credentials. The names of the folders above the project's `root` are ignored. */
export function isSecretFile(path: string, root?: string): boolean {
  // The lines of a script are commands, whatever folder it is in.
  if (path.length > MAX_PATH_LENGTH || /\.(?:(?:ba|z)?sh|ps1|sql)$/.test(path))
    return false;
  const isInProject = root && path.startsWith(`${root}/`) && !isHome(root);
  const own = (isInProject ? path.slice(root.length + 1) : path)
    .replaceAll("\\", "/")
    .replace(HOME, "~/");
  return holdsCredentials(/^[/~]/.test(own) ? own : `./${own}`);
}

const isHome = (folder: string) => `${folder}/`.replace(HOME, "") === "";

/** The long random runs in a text. In a URL, they are the token, and the rest stays visible. */
function randomPartsOf(text: string, from = 0): Range[] {
  return spansIn(text.slice(from), /[\w+%-]{16,}/g, from)
    .filter((part) => looksRandom(part.text))
    .map(rangeOf);
}

/** Whether a value is secret although its name is not that of a secret. */
function isSecretAmong(sensitivity: Sensitivity, name: string, value: string) {
  const isGuarded = sensitivity === "credentials" || isVariable(name);
  if (sensitivity === "secrets" || (isGuarded && name && !isSetting(name))) {
    const isAmount = name !== "" && /^\d{1,5}[a-z]{0,2}$/.test(value);
    return !isAmount;
  }
  return looksSecret(value) && !/\s|^0x/.test(value);
}

/** The secret parts of a value that is stored under `name`, which may be empty. */
export function storedSecrets(
  value: string,
  name: string,
  sensitivity: Sensitivity,
): Range[] {
  const site = /^https?:\/\/[^/\s]+\/(?=\S*$)/.exec(value)?.[0];
  const isShown = isDescriptive(name) && !secretKindOf(name);
  if (site && (!isShown || isCredentialName(wordsOf(name)))) {
    return SUBSTITUTION.test(value) ? [] : randomPartsOf(value, site.length);
  }
  if (isShown) {
    const isIrregular = /^[\w+=-]+$/.test(value) && looksRandom(value);
    const isId = /(?:ids?|ref|name)$/i.test(name);
    return isIrregular && !isId ? [[0, value.length]] : [];
  }
  const kind = secretKindOf(name);
  if (kind === "password" && fitsName(value, name, kind)) {
    return secretPartsOf(value, true);
  }
  if (isTarget(value)) return [];
  const hasSecretName = kind && fitsName(value, name, kind);
  if (hasSecretName || isSecretAmong(sensitivity, name, value)) {
    return secretPartsOf(value, false);
  }
  const isCommand = looksLikeCommand(value) || SUBSTITUTION.test(value);
  return isCommand || value.startsWith("0x") ? [] : randomPartsOf(value);
}

/** `rest` is what follows `NAME=` or `name:` on its line. */
function secretsOfPair(
  rest: string,
  name: string,
  sensitivity: Sensitivity,
  isShellForm: boolean,
): Range[] {
  const quoted = QUOTED.exec(rest);
  if (quoted) {
    const value = quoted[1] ?? quoted[2] ?? "";
    return shifted(storedSecrets(value, name, sensitivity), 1);
  }
  // In `A=1 run`, a command follows the first word.
  const [value = ""] = rest.split(isShellForm ? /\s/ : /\s#/, 1);
  const found = storedSecrets(value.trimEnd(), name, sensitivity);
  const [start, end = 0] = found[0] ?? [];
  const mayBeRun = isShellForm && start === 0 && /[;&|<>()]/.test(value);
  return mayBeRun && end === value.length ? unquotedPartsOf(value) : found;
}

function secretsOfLine(line: string, sensitivity: Sensitivity): Range[] {
  if (/^[[{]|^\\?"[^"]*" ?:/.test(line)) {
    return [...line.matchAll(JSON_PAIR)].flatMap((pair) => {
      const [, name = "", value = ""] = pair;
      const start = pair.indices?.[2]?.[0] ?? 0;
      return shifted(storedSecrets(value, name, sensitivity), start);
    });
  }
  const pair = PAIR.exec(line);
  if (pair) {
    const [lead, variable, key] = pair;
    const rest = line.slice(lead.length);
    const name = variable ?? key ?? "";
    const found = secretsOfPair(rest, name, sensitivity, lead.endsWith("="));
    return shifted(found, lead.length);
  }
  if (sensitivity === "secrets") return storedSecrets(line, "", sensitivity);
  if (/\s/.test(line) || mustBeShown(line) || isTarget(line)) return [];
  const isOneToken = looksRandom(line) && /^[\w+/=.~-]+$/.test(line);
  return isOneToken ? [[0, line.length]] : randomPartsOf(line);
}

/** The secrets in a file's content, or in part of it. Names and all other lines stay visible. */
export function contentSecrets(
  text: string,
  sensitivity: Sensitivity,
  file = "",
): Range[] {
  const form = SPECIAL_FORMATS.find(([name]) => name.test(file))?.[1];
  const inForm = (form ? spansIn(text, form) : []).flatMap((password) =>
    shifted(secretPartsOf(password.text, true), password.pos),
  );
  if (inForm.length > 0) return inForm;

  const word = text.trim();
  if (!/[\s=:]/.test(word.replace(/=+$/, ""))) {
    const isVariableName = /^[A-Z\d]+(?:_[A-Z\d]+)+=?$/.test(word);
    if (isVariableName && file) return [];
    // A file such as `secrets/db_password` is named for its one value.
    const base = /[^/.]*$/.exec(file)?.[0] ?? "";
    const name = secretKindOf(base) ? base : "";
    return shifted(storedSecrets(word, name, sensitivity), text.indexOf(word));
  }
  // A substitution may run over several lines, each of them a command.
  const ofLines = SUBSTITUTION.test(text) ? "settings" : sensitivity;
  return spansIn(text, LINE).flatMap(({ text: line, pos }) => {
    const indent = INDENT.exec(line)?.[0].length ?? 0;
    const rest = line.slice(indent).replace(/\\n$/, "").trimEnd();
    return shifted(secretsOfLine(rest, ofLines), pos + indent);
  });
}

/** The same for pieces of a longer text, with the ranges counted from the start of that text. */
export function secretsInSpans(
  spans: Span[],
  sensitivity: Sensitivity,
  file?: string,
) {
  return spans.flatMap(({ text, pos }) =>
    shifted(contentSecrets(text, sensitivity, file), pos),
  );
}

const PATCHED_FILE =
  /^[ \t]*(?:\*\*\* (?:Add|Update|Delete) File: |\*\*\* (?=End Patch)|diff --git a\/|--- a\/|\+\+\+ (?:b\/)?)(\S.*)/gm;

/** The secrets in those parts of a patch that change a file of credentials. */
export function patchSecrets(text: string): Range[] {
  if (!text.includes("*** ") && !text.includes("+++ ")) return [];
  const headers = [...text.matchAll(PATCHED_FILE)];
  return headers.flatMap(({ 0: header, 1: path = "", index }, at) => {
    const [file = ""] = path.trim().split("\t");
    if (!isSecretFile(file)) return [];
    const start = index + header.length;
    const part = text.slice(start, headers[at + 1]?.index);
    const [hunks = ""] = part.split(/\n(?![-+ @\\\r\n]|\*\*\* )/, 1);
    const lines = spansIn(hunks, /(?<=^[-+ ]).+/gm, start);
    return secretsInSpans(lines, "credentials", file);
  });
}

/** The last group is the indented block under `data:`. */
const MANIFEST_DATA =
  /^([ \t]*)(?:data|stringData):[ \t\r]*\n((?:\1[ \t].*\n?)+)/dgm;

/** The values of a Kubernetes Secret that is written in YAML. */
export function manifestSecrets(text: string): Range[] {
  if (!text.includes("kind: Secret")) return [];
  let start = 0;
  return text.split(/^(?=---)/m).flatMap((document) => {
    const blocks = spansIn(document, MANIFEST_DATA, start);
    start += document.length;
    const isSecret = /^[ \t]*kind: Secret\s/m.test(`${document}\n`);
    return isSecret ? secretsInSpans(blocks, "secrets") : [];
  });
}
