// The log files of a desk that runs without a terminal.
import {
  copyFileSync,
  mkdirSync,
  openSync,
  statSync,
  truncateSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { userFolder } from "../../src/config/user-folder.ts";

const LARGEST_LOG = 5 * 1024 * 1024;

export function logsOf(name: string, env = process.env) {
  const folder = join(userFolder("state", env), "logs");
  return {
    folder,
    output: join(folder, `${name}.log`),
    errors: join(folder, `${name}.errors.log`),
  };
}

/** Opens the file for appending, so that writes go to its new end after a rotation. */
export function openLog(file: string): number {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  return openSync(file, "a", 0o600);
}

/** Copies a large log to NAME.old and empties it. It is not renamed, since the desk has it open. */
export function rotateLogs(name: string): void {
  const { output, errors } = logsOf(name);
  for (const file of [output, errors]) {
    try {
      if (statSync(file).size < LARGEST_LOG) continue;
      copyFileSync(file, `${file}.old`);
      truncateSync(file);
    } catch {
      // A log that is missing, or a disk that is full, is no reason to stop the desk.
    }
  }
}
