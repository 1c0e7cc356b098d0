// An agent's settings file on disk.
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { readTextFile } from "../../../src/input/text-file.ts";

/** Refuses a file that is not UTF-8, since writing it back would corrupt it. */
export function textToEdit(file: string): string {
  return existsSync(file) ? readTextFile(file) : "";
}

/** Where a write would land, also through a link to a file that does not exist yet. */
export function realPath(file: string): string {
  try {
    return realpathSync(file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
  }
  const folder = realPath(dirname(file));
  return lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()
    ? realPath(resolve(folder, readlinkSync(file)))
    : join(folder, basename(file));
}

export function writeSettings(file: string, text: string, isSecret = false) {
  mkdirSync(dirname(realPath(file)), { recursive: true });
  if (isSecret && existsSync(file)) chmodSync(file, 0o600);
  writeFileSync(file, text, { mode: isSecret ? 0o600 : 0o666 });
}
