import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const FOLDER =
  process.env.PLATFORM_SPECS ??
  fileURLToPath(new URL("../../../shared/specs", import.meta.url));

/** The path of a platform's own schema, if it is here. The README beside this file says where to get them. */
export function specFile(name) {
  return [join(FOLDER, name)].find(existsSync);
}
