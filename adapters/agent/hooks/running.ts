// Each hook event is a new process, so the hold behind an approved tool use
// waits in a small file for the event that tells how it went.
import { DAY } from "../../../src/time/duration.ts";
import { type HookEvent, textIn } from "./claude-code/tool-call.ts";
import { userFolder } from "./folders.ts";

const fs = process.getBuiltinModule("node:fs");
const { dirname, join } = process.getBuiltinModule("node:path");

function fileOf(event: HookEvent): string | undefined {
  const use = textIn(event, "tool_use_id");
  if (!use) return undefined;
  const name = `${textIn(event, "session_id")}-${use}`;
  return join(userFolder("state"), "running", encodeURIComponent(name));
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

export function rememberHold(event: HookEvent, hold: string): void {
  const file = fileOf(event);
  if (!file) return;
  fs.mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  fs.writeFileSync(file, hold);
  sweep(dirname(file));
}

export function takeHold(event: HookEvent): string | undefined {
  const file = fileOf(event);
  if (!file || !fs.existsSync(file)) return undefined;
  const hold = fs.readFileSync(file, "utf8");
  fs.rmSync(file, { force: true });
  return hold;
}
