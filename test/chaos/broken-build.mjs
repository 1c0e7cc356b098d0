import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const FILE = "dist/src/ledger/commit.js";
const GUARD = "return 'clash'";

/** Copies the build into `dir`, makes its commit script ignore a rival's write, and gives the copy's command. */
export function breakGuard(dir) {
  for (const part of ["dist", "policies", "package.json"])
    cpSync(join(ROOT, part), join(dir, part), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(dir, "node_modules"));
  const source = readFileSync(join(dir, FILE), "utf8");
  if (!source.includes(GUARD))
    throw new Error(`${FILE} has no "${GUARD}". Update ${import.meta.url}.`);
  writeFileSync(join(dir, FILE), source.replaceAll(GUARD, ""));
  return join(dir, "dist/cli/main.js");
}
