import { readFileSync } from "node:fs";
import { messageOf, Refusal } from "../refusal.ts";

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file. Check the path.",
  EISDIR: "this is a folder. Name a file.",
  EACCES: "this user may not read it. Check its permissions.",
  ERR_ENCODING_INVALID_ENCODED_DATA: "it is not UTF-8 text. Save it as UTF-8.",
};

/** Why a file or a stream could not be read as text, with the fix. */
export function unreadable(shown: string, error: unknown): Refusal {
  const { code = "" } = error as NodeJS.ErrnoException;
  const cause = CAUSES[code] ?? messageOf(error);
  return new Refusal("invalid", `${shown}: ${cause}`, { cause: error });
}

/** Reads a file that a person wrote. `shown` is its name in a refusal. */
export function readTextFile(path: string, shown = path): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    throw unreadable(shown, error);
  }
}

/** For another program's file that may be missing or unreadable. */
export function textOrEmpty(path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch {
    return "";
  }
}
