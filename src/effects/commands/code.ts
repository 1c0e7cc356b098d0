// Judges inline code, as in `python -c`. It is not parsed: it is `run`, unless it contains words that mean more.

import {
  anyEntry,
  exactPattern,
  searchPattern,
} from "../../input/catalogue.ts";
import { isCredentialName } from "../../secrets/names.ts";
import { GAP, type Value } from "../../shell/value.ts";
import type { Command } from "./command.ts";
import { reads, writes } from "./files.ts";
import { isThisMachine } from "./network.ts";
import { namesRisk } from "./tasks.ts";

const SPAWNS = searchPattern("code.spawns");
const DELETES = searchPattern("code.deletes", "i");
const CONNECTS = searchPattern("code.connects");
const WRITES = searchPattern("code.writes");
const LISTENS = searchPattern("code.listens");
const RISKY = searchPattern("code.risky", "i");
const HOME_FOLDER = searchPattern("code.home-folder");
const READS_CREDENTIALS = searchPattern("code.reads-credentials");
const VARIABLE =
  /\b(?:env|environ|getenv|ENV)(?:\.get|\.fetch)?[.[({\s"']{1,3}(\w+)/g;
const QUOTED_WORD = /["'`]>{0,2}([^\s"'`]{2,300})(?=["'`])/g;
/** A path of a file, as opposed to a route such as `/api/users`. */
const FILE_PATH = new RegExp(
  `^(?:~|\\.\\.|\\.\\w+|/${anyEntry("paths.root-folders")})/|\\.ya?ml$`,
);
/** A triple-quoted string. Python that edits a file often has pages of other code in one, which it does not run. */
const LONG_TEXT = /(?<![fF"'])("""|''')[\s\S]*?(?:\1|$)/g;
/** Methods of lists, tables and locks, whose names would be risky in a task's. */
const PLAIN_METHOD = /\.(?:push\((?!\))|release\(\)|drop_duplicates\()/g;
const URLS = /\b(?:https?|wss?):\/\/[^\s"'`]*/g;
const READING_CALL = new RegExp(`\\b${anyEntry("code.reading-calls")}\\($`);
const PASSES_VARIABLES = searchPattern("code.passes-variables", "g");
const OPAQUE_LANGUAGE = exactPattern("code.opaque-languages");
const SHELL_LIKE = new RegExp(`^${anyEntry("code.shell-like-languages")}\\b`);
const SHELL_LIKE_SPAWNS = searchPattern("code.shell-like-spawns");

/** Whether the string literal between these positions is the path of a call that only reads. */
function isGivenToRead(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(start - 30, 0), start);
  const after = text.slice(end, end + 20);
  if (/(?<![.\w])open\($/.test(before))
    return /^(?:\)|, ?["']rb?["']\))/.test(after);
  return READING_CALL.test(before) || /^\)\.read_(?:text|bytes)\(/.test(after);
}

function judgePaths(command: Command, text: string): void {
  const doesWrite = WRITES.test(text);
  for (const { 0: quoted, 1: word = "", index } of text.matchAll(QUOTED_WORD)) {
    // `.key` alone is more likely a field than a file.
    if (!/[./]/.test(word) || /^\.(?:key|token|secret)$|:\/\//.test(word))
      continue;
    reads(command, { text: word });
    const before = text.slice(Math.max(index - 8, 0), index);
    const isImport = /(?:from|import|require\(?) ?$/.test(before);
    const isOnlyRead = isGivenToRead(text, index, index + quoted.length + 1);
    if (doesWrite && FILE_PATH.test(word) && !isImport && !isOnlyRead)
      writes(command, { text: word });
  }
  if (doesWrite && HOME_FOLDER.test(text)) {
    command.add("outside", "Runs code that may write in the home folder");
  }
}

function runsOpaqueCode(command: Command, text: string, says: string): void {
  const words = text.replace(PLAIN_METHOD, "").match(/\w+/g) ?? [];
  command.unlisted(says, { isRisky: RISKY.test(text) || namesRisk(words) });
}

export function runsCode(command: Command, code: Value): void {
  if (command.line.purpose !== "effects") return;
  command.line.spend(code.text.length);
  const editsText =
    command.name === "python" && !/\.execute|\bf["']{3}/.test(code.text);
  const text = editsText
    ? code.text.replace(LONG_TEXT, (long) =>
        long.includes("\n") ? '""' : long,
      )
    : code.text;
  command.add("run");
  if (text.split("\n").some((line) => line.trimStart().startsWith(GAP))) {
    command.unreadable("Runs code that is only known when it runs");
  }
  const isShellLike = SHELL_LIKE.test(command.name ?? "");
  if (SPAWNS.test(text) || (isShellLike && SHELL_LIKE_SPAWNS.test(text))) {
    runsOpaqueCode(command, text, "Runs code that starts other programs");
  }
  if (OPAQUE_LANGUAGE.test(command.program ?? ""))
    runsOpaqueCode(command, text, "Runs code that cannot be read");
  if (DELETES.test(text))
    command.add("destroy", "Runs code that deletes files or data");
  if (CONNECTS.test(text)) {
    const urls = text.match(URLS) ?? [];
    const isLocal =
      urls.length > 0 && urls.every((url) => isThisMachine({ text: url }));
    if (!isLocal)
      runsOpaqueCode(command, text, "Runs code that uses the network");
  }
  if (LISTENS.test(text))
    command.add("outside", "Opens a server to the network");
  const names = [...text.matchAll(VARIABLE)].map(([, name = ""]) => name);
  const shownCode = SPAWNS.test(text)
    ? text.replace(PASSES_VARIABLES, "")
    : text;
  if (READS_CREDENTIALS.test(shownCode) || names.some(isCredentialName)) {
    command.add(
      "secret",
      "Runs code that reads credentials from the environment",
    );
  }
  judgePaths(command, text);
}
