// Each hook event is a new process, so the hold behind an approved tool use
// waits in a small file for the event that tells how it went.

import { userFolder } from "../../../src/config/user-folder.ts";
import { DAY } from "../../../src/time/duration.ts";

const fs = process.getBuiltinModule("node:fs");
const { dirname, join } = process.getBuiltinModule("node:path");

/** What one event leaves for a later one. */
export interface Memory {
  put(name: string, value: string): Promise<void>;
  take(name: string): Promise<string | undefined>;
  names(): Promise<string[]>;
}

export const KEPT_FOR = 7 * DAY;

function fileOf(use: string): string {
  return join(userFolder("state"), "running", encodeURIComponent(use));
}

/** No later event comes for a tool use that was interrupted. */
function sweep(folder: string): void {
  for (const name of fs.readdirSync(folder)) {
    const file = join(folder, name);
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (stats && stats.mtimeMs < Date.now() - KEPT_FOR) {
      fs.rmSync(file, { force: true });
    }
  }
}

export const inFiles: Memory = {
  async put(name, value) {
    const file = fileOf(name);
    fs.mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    fs.writeFileSync(file, value);
    sweep(dirname(file));
  },
  async take(name) {
    const file = fileOf(name);
    if (!fs.existsSync(file)) return undefined;
    const value = fs.readFileSync(file, "utf8");
    fs.rmSync(file, { force: true });
    return value;
  },
  async names() {
    const folder = dirname(fileOf("any"));
    if (!fs.existsSync(folder)) return [];
    return fs.readdirSync(folder).map(decodeURIComponent);
  },
};
