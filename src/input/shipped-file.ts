import { readFileSync } from "node:fs";
import type { Field } from "./yaml-field.ts";
import { parseYaml } from "./yaml-file.ts";

// This module is one folder deeper once built into dist/.
const UP = import.meta.url.endsWith(".ts") ? "" : "../";
export const CATALOGUE_FOLDER = new URL(
  `${UP}../../policies/catalogue/`,
  import.meta.url,
);

/** A file of the catalogue that comes with the product. */
export function shippedFile(name: string): Field {
  return parseYaml(readFileSync(new URL(name, CATALOGUE_FOLDER), "utf8"), name);
}

/** A pattern stands for the end of a path, or its start after `/` or `~/`. */
function sourceOf(pattern: string): string {
  const body = pattern
    .replace(/[.+^$()|[\]\\]/g, "\\$&")
    .replaceAll("*", "[^/]*")
    .replace(/\{(.*?)\}/g, (_, list) => `(?:${list.replaceAll(",", "|")})`);
  return /^[/~]/.test(pattern) ? `^${body}` : `/${body}`;
}

/** A list of path patterns. Unless it is exact, each covers all that is below it. */
export function readPaths(field: Field | undefined, isExact = false): RegExp {
  const sources = field?.list().map((one) => sourceOf(one.text())) ?? [];
  return new RegExp(
    `(?:${sources.join("|")})${isExact ? "$" : "(?:/|$)"}`,
    "i",
  );
}
