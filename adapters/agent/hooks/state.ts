// Each hook event runs in a new process. What a later event needs to know, such as the hold to
// report a tool's outcome to, is stored in between under a key that both events can compute.
import { userFolder } from "../../../src/config/user-folder.ts";
import { DAY } from "../../../src/time/duration.ts";
import { writeWhole } from "../whole-file.ts";

const fs = process.getBuiltinModule("node:fs");
const { join } = process.getBuiltinModule("node:path");

export interface HookState {
  put(key: string, value: string): Promise<void>;
  get(key: string): Promise<string | undefined>;
  /** Returns the value and deletes it. */
  take(key: string): Promise<string | undefined>;
  keys(): Promise<string[]>;
}

/** An interrupted tool use has no later event, so its entry has to expire. */
export const HOOK_STATE_TTL_MS = 7 * DAY;

const folder = () => join(userFolder("state"), "running");
const fileOf = (key: string) => join(folder(), encodeURIComponent(key));

function deleteExpired(): void {
  for (const name of fs.readdirSync(folder())) {
    const file = join(folder(), name);
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (stats && stats.mtimeMs < Date.now() - HOOK_STATE_TTL_MS)
      fs.rmSync(file, { force: true });
  }
}

/** One small file for each key. */
export const stateInFiles: HookState = {
  async put(key, value) {
    fs.mkdirSync(folder(), { recursive: true, mode: 0o700 });
    writeWhole(fileOf(key), value);
    deleteExpired();
  },
  async get(key) {
    try {
      return fs.readFileSync(fileOf(key), "utf8");
    } catch (error) {
      if (Object(error).code === "ENOENT") return undefined;
      throw error;
    }
  },
  async take(key) {
    const value = await this.get(key);
    if (value !== undefined) fs.rmSync(fileOf(key), { force: true });
    return value;
  },
  async keys() {
    if (!fs.existsSync(folder())) return [];
    return fs.readdirSync(folder()).map(decodeURIComponent);
  },
};
