import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

// This module is two folders deep as source, and three once built into dist/.
const PACKAGE = import.meta.url.endsWith(".ts") ? "../../" : "../../../";

/** The path of a file in the package's policies/ folder. */
export function shippedPolicy(name: string): string {
  return fileURLToPath(new URL(`${PACKAGE}policies/${name}`, import.meta.url));
}

export function packageVersion(): string {
  const file = new URL(`${PACKAGE}package.json`, import.meta.url);
  return JSON.parse(readFileSync(file, "utf8")).version;
}
