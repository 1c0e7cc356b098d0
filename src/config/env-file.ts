import { existsSync, readFileSync } from "node:fs";
import { parseEnv } from "node:util";

/** Adds the variables of `.env` that the environment does not set. */
export function loadEnvFile(path = ".env"): void {
  if (!existsSync(path)) return;
  const saved = parseEnv(new TextDecoder().decode(readFileSync(path)));
  for (const [name, value] of Object.entries(saved)) {
    process.env[name] ??= value;
  }
}
