// Judges environment variables that change what programs do.

import {
  anyEntry,
  exactPattern,
  searchPattern,
} from "../../input/catalogue.ts";
import { isCredentialName } from "../../secrets/names.ts";
import { ANYTHING, GAP, SOME_NAME, type Value } from "../../shell/value.ts";
import { LEAVES_SANDBOX } from "../effect.ts";
import { isLiveEnvironment } from "../settings-files.ts";
import { type Command, type Line, shown } from "./command.ts";
import { isThisMachine } from "./network.ts";
import { checkListening } from "./readers/server.ts";

const REDIRECTING = exactPattern("variables.redirecting");
const SEARCH_PATH = exactPattern("variables.search-paths");
const HOLDS_COMMAND = exactPattern("variables.commands");
const HOLDS_OPTIONS = exactPattern("variables.options");
const LOADS_CODE = new RegExp(
  `${GAP}|(?:^|\\s)-r\\b|${anyEntry("variables.loading-options")}`,
);
const ENABLES_CHECK = exactPattern("variables.enabling-checks");
const SKIPS_CHECK = exactPattern("variables.skipping-checks");
const NAMES_SERVER = exactPattern("variables.servers");
const NAMES_STAGE = exactPattern("variables.stages");
const CHOOSES_SETTINGS = exactPattern("variables.settings");
const NAMES_LIVE = searchPattern("variables.live-values", "i");
const CHANGES_DATA = searchPattern("tasks.changing-data", "i");
const HOLDS_NUMBER = exactPattern("variables.numbers");
const TOOL_FOLDER = searchPattern("paths.tool-folders");
/** Bash runs a substitution in an array index whenever it evaluates the text as arithmetic or as a name. */
const CODE_IN_INDEX = /\w\[[^[\]]*(?:\$\(|`)/;

/** Stands for the PATH that the shell started with. */
const INHERITED_PATH = "/usr/bin";

function isSafePath(command: Command, { text }: Value): boolean {
  const folders = text.split(":");
  const last = folders.lastIndexOf(INHERITED_PATH);
  // A folder that comes after the inherited PATH cannot shadow a program.
  const before = last < 0 ? folders : folders.slice(0, last);
  return before.every(
    (one) => !one.includes(GAP) && TOOL_FOLDER.test(command.pathOf(one)),
  );
}

function changesWhatRuns(
  command: Command,
  name: string,
  value: Value,
): boolean {
  if (name === "PATH") return !isSafePath(command, value);
  if (HOLDS_OPTIONS.test(name)) return LOADS_CODE.test(value.text);
  if (name === "ENV") return /[/.\0]/.test(value.text);
  return (
    REDIRECTING.test(name) &&
    !/^(?:\/dev\/null|\/bin\/(?:ba|z)?sh)?$/.test(value.text)
  );
}

export function checkIndex(command: Command, { text }: Value): void {
  if (CODE_IN_INDEX.test(text))
    command.unreadable("Holds text that the shell may run as code");
}

/** A program that loads `.env` works on the developer's own data. One that loads `.env.production` does not. */
export function checkEnvironmentFile(command: Command, word: Value): void {
  const path = word.text.slice(word.text.indexOf("=") + 1);
  if (!isLiveEnvironment(path)) return;
  command.add("secret", `Runs with the credentials in ${shown(path)}`);
}

/** Every build sets `NODE_ENV=production`, so it counts only for a task that changes data. */
export function checkNodeStage(command: Command): void {
  const isLive = command.assignments.some(({ text }) =>
    /^NODE_ENV=(?:prod|staging)/.test(text),
  );
  if (isLive && command.words.some(({ text }) => CHANGES_DATA.test(text)))
    command.add("ship", "Changes data with NODE_ENV set for production");
}

export function setsVariable(
  command: Command,
  name: string,
  value: Value,
): void {
  checkIndex(command, value);
  if (name === "DESK_SANDBOX") command.add("system", LEAVES_SANDBOX);
  if (value.credential && !isCredentialName(name)) {
    command.add(
      "secret",
      `Copies the credential in ${shown(value.credential)}`,
    );
  }
  if (changesWhatRuns(command, name, value)) {
    const says = `Sets ${shown(name)}, which changes what programs run`;
    if (SEARCH_PATH.test(name)) command.unlisted(says, {});
    else command.unreadable(says);
  }
  checkEnvironmentFile(command, value);
  const choosesCredentials =
    isCredentialName(name) || CHOOSES_SETTINGS.test(name);
  if (choosesCredentials && NAMES_LIVE.test(value.credential ?? value.text))
    command.add(
      "secret",
      `Runs with production's credentials in ${shown(name)}`,
    );
  if (/HOST|BIND|ADDR|LISTEN|URLS|SERVER_NAME/.test(name))
    checkListening(command, [value]);
  if (HOLDS_COMMAND.test(name)) command.runsShell(value);
  const isOff = ENABLES_CHECK.test(name) && /^(?:0|false)$/.test(value.text);
  if (isOff || (SKIPS_CHECK.test(name) && value.text !== "")) {
    command.add("system", `Switches off a check with ${name}`);
  }
  const isFile = /^(?:sqlite|file:|:memory:|\.)/.test(value.text);
  if (NAMES_SERVER.test(name) && !isFile && !isThisMachine(value)) {
    command.add("ship", `Points ${shown(name)} at another machine`);
  }
  if (NAMES_STAGE.test(name) && /^(?:prod|staging|live)/i.test(value.text)) {
    command.add("ship", `Runs with ${name} set to ${shown(value)}`);
  }
}

/** What is assumed about a variable that the line itself has not set. */
export function inheritedVariable(name: string, { context }: Line): Value {
  if (name === "HOME") return { text: context.workspace?.home ?? "~" };
  if (name === "TMPDIR") return { text: "/tmp/" };
  if (name === "PATH") return { text: INHERITED_PATH };
  if (name === "!") return { text: GAP, isOwnProcess: true };
  if (name === "USER" || name === "LOGNAME")
    return { text: GAP, isLocalData: true };
  if (HOLDS_NUMBER.test(name)) return SOME_NAME;
  return isCredentialName(name) ? { ...ANYTHING, credential: name } : ANYTHING;
}
