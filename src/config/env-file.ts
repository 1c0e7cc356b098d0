import { statSync } from "node:fs";
import { parseEnv } from "node:util";
import { readTextFile } from "../input/text-file.ts";
import { Refusal } from "../refusal.ts";

/** Node reads a line that is no assignment as the start of the next name, and both would be lost. */
function assignmentsIn(text: string, path: string, ours: RegExp): string {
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

/** Adds the variables of `.env` that the environment does not set. */
export function loadEnvFile(
  platforms: { name: string }[],
  path = ".env",
  env = process.env,
): void {
  const prefixes = ["DESK", ...platforms.map(({ name }) => name)].join("|");
  const ours = new RegExp(
    `^(?:(?:${prefixes})_[A-Z_]+|REDIS_URL|LOG_LEVEL)\\b`,
    "i",
  );
  const found = statSync(path, { throwIfNoEntry: false });
  // A folder of this name is a Python environment.
  if (!found || found.isDirectory()) return;
  const saved = parseEnv(assignmentsIn(readTextFile(path), path, ours));
  for (const [key, value] of Object.entries(saved)) {
    const name = key.replace(/^.*\n\s*(?:export )?/s, "").trim();
    env[ours.test(name) ? name.toUpperCase() : name] ??= value;
  }
}
