import { realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import { parseEnv } from "node:util";
import { readTextFile } from "../input/text-file.ts";
import { Refusal } from "../refusal.ts";

const PATHS = ["DESK_CONFIG", "DESK_DATA", "DESK_ARCHIVE"];

/** Matches the name of a variable that the desk reads. */
export function ourVariables(platforms: { name: string }[]): RegExp {
  const prefixes = ["DESK", ...platforms.map(({ name }) => name)].join("|");
  return new RegExp(`^(?:(?:${prefixes})_[A-Z_]+|REDIS_URL|LOG_LEVEL)\\b`, "i");
}

/** Node reads a line with no `=` as the start of the next line's name, so both settings would be lost. */
function checkedText(text: string, path: string, ours: RegExp): string {
  const lines = text.split(/\r\n?|\n/);
  for (const [index, line] of lines.entries()) {
    const [name] = ours.exec(line.trim()) ?? [];
    if (!name || /^\s*\w+\s*=/.test(line)) continue;
    throw new Refusal(
      "invalid",
      `${path}:${index + 1}: ${name} has no = after it. Write it as ${name}=value.`,
    );
  }
  return lines.join("\n");
}

/** A path in the file is relative to the file, and not to the folder that a command is run in. */
function pathFrom(file: string, path: string): string {
  const folder = dirname(realpathSync(file));
  return resolve(folder, path.replace(/^~(?=\/|$)/, homedir()));
}

/** The variables in a file such as `.env`; none if there is no such file. */
export function readEnvFile(
  platforms: { name: string }[],
  file: string,
): NodeJS.ProcessEnv {
  const ours = ourVariables(platforms);
  const found = statSync(file, { throwIfNoEntry: false });
  // A folder named `.env` is a Python environment.
  if (!found || found.isDirectory()) return {};
  const saved = parseEnv(checkedText(readTextFile(file), file, ours));
  const entries = Object.entries(saved).map(([key, value]) => {
    // Drop any stray lines that Node took for the start of this name.
    const typed = key.replace(/^.*\n\s*(?:export )?/s, "").trim();
    const name = ours.test(typed) ? typed.toUpperCase() : typed;
    const path = PATHS.includes(name) && value?.trim();
    return [name, path ? pathFrom(file, path) : value];
  });
  return Object.fromEntries(entries);
}
