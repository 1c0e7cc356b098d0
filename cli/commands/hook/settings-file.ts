// Writes an agent's settings file. An HTTP hook has its token in that file, so git must not see it.

import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { withSettings } from "../../../adapters/agent/hooks/json-edits.ts";
import { realPath } from "../../../src/input/paths.ts";
import { readTextFile } from "../../../src/input/text-file.ts";
import { Refusal } from "../../../src/refusal.ts";
import { readCredentials } from "./credentials.ts";
import { excludeFromGit, isTracked, wouldBeCommitted } from "./git.ts";
import type { Scope } from "./scope.ts";

/** Refuses a file that is not UTF-8, since writing it back would corrupt it. */
export function textToEdit(file: string): string {
  return existsSync(file) ? readTextFile(file) : "";
}

export function writeSettings(file: string, text: string, hasToken = false) {
  mkdirSync(dirname(realPath(file)), { recursive: true });
  if (hasToken && existsSync(file)) chmodSync(file, 0o600);
  writeFileSync(file, text, { mode: hasToken ? 0o600 : 0o666 });
}

function refuseToken(file: string, reason: string): never {
  throw new Refusal(
    "conflict",
    `An HTTP hook would put its token in ${realPath(file)}, which git ${reason}, or install without --http.`,
  );
}

export function refuseTokenIfTracked(file: string): void {
  if (isTracked(file))
    refuseToken(file, "tracks. Untrack it with `git rm --cached`");
}

/** Makes git ignore the file before a token is written to it, or throws. */
export function prepareForToken(file: string): void {
  refuseTokenIfTracked(file);
  const isNew = !existsSync(file);
  if (isNew) writeSettings(file, "", true);
  excludeFromGit(file);
  if (!wouldBeCommitted(file)) return;
  if (isNew) rmSync(realPath(file));
  refuseToken(file, "would commit. Take its `!` out of .gitignore");
}

/** Returns a function that takes the hook out of the files. A broken file throws here, before any is changed. */
export function planRemoval(scope: Scope, files: string[]): () => void {
  const { replaced } = readCredentials(scope.credentials);
  const edits = files.map((file) => {
    const rest = scope.installer.withoutHook(file, textToEdit(file));
    return { file, text: rest && withSettings(rest, replaced) };
  });
  return () => {
    for (const { file, text } of edits) {
      const isEmptyCopy =
        file !== scope.file &&
        text.replace(/\s/g, "") === '{"hooks":{}}' &&
        !isTracked(file);
      if (text && !isEmptyCopy) writeSettings(file, text);
      else rmSync(file, { force: true });
      if (isEmptyCopy && readdirSync(dirname(file)).length === 0)
        rmdirSync(dirname(file));
    }
  };
}
