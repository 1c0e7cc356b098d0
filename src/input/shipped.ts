// Finds the files that come with the package.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** Whether this is the built program in dist/, where every module is one folder deeper than its source. */
export const IS_BUILT = !import.meta.url.endsWith(".ts");
const PACKAGE = IS_BUILT ? "../../../" : "../../";

/** The path of a file in the package's policies/ folder. */
export function shippedPolicy(name: string): string {
  return fileURLToPath(new URL(`${PACKAGE}policies/${name}`, import.meta.url));
}

export function packageVersion(): string {
  const file = new URL(`${PACKAGE}package.json`, import.meta.url);
  return JSON.parse(readFileSync(file, "utf8")).version;
}
