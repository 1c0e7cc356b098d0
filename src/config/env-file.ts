import { statSync } from "node:fs";
import { parseEnv } from "node:util";
import { readTextFile } from "./text-file.ts";

/** Adds the variables of `.env` that the environment does not set. */
export function loadEnvFile(path = ".env"): void {
  const found = statSync(path, { throwIfNoEntry: false });
  // A folder of this name is a Python environment.
  if (!found || found.isDirectory()) return;
  const saved = parseEnv(readTextFile(path));
  for (const [name, value] of Object.entries(saved)) {
    process.env[name] ??= value;
  }
}
