// Each hook event is a new process, so the hold behind an approved tool use
// waits in a small file for the event that tells how it went.
import { DAY } from "../../../src/time/duration.ts";
import { userFolder } from "./folders.ts";

const fs = process.getBuiltinModule("node:fs");
const { dirname, join } = process.getBuiltinModule("node:path");

function fileOf(use: string): string {
  return join(userFolder("state"), "running", encodeURIComponent(use));
}

/** No later event comes for a tool use that was interrupted. */
function sweep(folder: string): void {
  for (const name of fs.readdirSync(folder)) {
    const file = join(folder, name);
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (stats && stats.mtimeMs < Date.now() - 7 * DAY) {
      fs.rmSync(file, { force: true });
    }
  }
}

export function rememberHold(use: string, hold: string): void {
  const file = fileOf(use);
  fs.mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  fs.writeFileSync(file, hold);
  sweep(dirname(file));
}

export function takeHold(use: string): string | undefined {
  const file = fileOf(use);
  if (!fs.existsSync(file)) return undefined;
  const hold = fs.readFileSync(file, "utf8");
  fs.rmSync(file, { force: true });
  return hold;
}
