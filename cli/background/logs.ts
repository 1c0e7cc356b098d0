// Where a desk that runs without a terminal writes.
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

/** For appending, so that a writer carries on at the new end when the file is emptied. */
export function openLog(file: string): number {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  return openSync(file, "a", 0o600);
}

/** Moves the text of a large log to NAME.old. The file itself stays, since the desk has it open. */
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
