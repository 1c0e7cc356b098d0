// Judges grep and similar programs. The catalogue lists each of their options under grep's name for it first.

import { anyEntry } from "../../../input/catalogue.ts";
import {
  isCredentialSearch,
  searchShowsSecrets,
} from "../../../secrets/searches.ts";
import { GAP, type Value } from "../../../shell/value.ts";
import { isWithin } from "../../place.ts";
import type { Arguments } from "../arguments.ts";
import { type Command, shown } from "../command.ts";
import { checkoutAt, isSecretFile, reads } from "../files.ts";

const SETTINGS = new RegExp(`\\*$|${anyEntry("paths.settings-files")}`, "i");
const SETTINGS_FOLDER = new RegExp(
  `/(?:\\.\\w+|${anyEntry("paths.settings-folders")})$`,
);

/** Credentials are usually at the top of a project or among its settings, and rarely among its code. */
function mayHoldSecrets(command: Command, folder: Value): boolean {
  const path = command.pathOf(folder.text.replace(/\*\0?$/, "") || ".");
  const root = checkoutAt(command, path) ?? command.line.project;
  if (isWithin(root, path) || path === "/") return true;
  if (/[^/.]\.[a-z]+$/i.test(path)) return false;
  return !isWithin(path, root) || SETTINGS_FOLDER.test(path);
}

export function search(command: Command, args: Arguments): void {
  const given = args.valuesOf("--regexp");
  const takesFirst = given.length === 0 && !args.has("--file");
  const patterns = takesFirst ? args.operands.slice(0, 1) : given;
  const files = args.operands.slice(takesFirst ? 1 : 0);
  // With this option it prints only names or counts.
  if (args.has("--files-with-matches")) return;
  const showsOthers = args.has("--invert-match", "-A", "--file");
  const sought = showsOthers ? undefined : patterns.map(({ text }) => text);
  for (const file of files) reads(command, file, sought);

  const isGrep = /^[efz]?grep$/.test(args.program);
  const isRecursive = isGrep
    ? args.has("--recursive", "--directories") ||
      files.some(({ text }) => text.endsWith(`*${GAP}`))
    : files.length > 0 || !command.input;
  if (!isRecursive) return;
  if (files.length === 0) reads(command, { text: "." });
  const included = args
    .valuesOf("--include")
    .filter(({ text }) => text[0] !== "!");
  const aimed = included.find((glob) =>
    isSecretFile(command, { ...glob, isGlob: true }),
  );
  if (aimed)
    command.add(
      "secret",
      `Searches ${shown(aimed)}, which may hold credentials`,
    );
  if (included.length > 0 && !included.some(({ text }) => SETTINGS.test(text)))
    return;

  const folders = files.length > 0 ? files : [{ text: "." }];
  const seesHidden = isGrep || args.has("--hidden");
  const holdsHome = ({ text }: Value) => {
    const path = command.pathOf(text);
    return path === "/" || isWithin(command.pathOf("~"), path);
  };
  if (seesHidden && folders.some(holdsHome)) {
    command.add(
      "secret",
      "Searches the whole home folder, with its keys and tokens",
    );
  }
  if (!folders.some((folder) => mayHoldSecrets(command, folder))) return;
  const ignoresCase = args.has("--ignore-case");
  const isWide = seesHidden && included.length === 0;
  const isAimed = ({ text }: Value) =>
    isWide ? searchShowsSecrets(text, ignoresCase) : isCredentialSearch(text);
  if (patterns.some(isAimed))
    command.add(
      "secret",
      "Searches every file for what looks like a credential",
    );
}
