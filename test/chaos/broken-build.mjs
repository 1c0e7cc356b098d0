import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** What each broken build leaves out, as edits: a built file, a text in it, and what stands there instead. */
export const BREAKS = {
  guard: [["ledger/commit.js", "return 'conflict'", ""]],
  wait: [
    [
      "ledger/durability/replicas.js",
      "redis.wait(wanted, WAIT_TIMEOUT_MS)",
      "Promise.resolve(wanted)",
    ],
  ],
  notice: [
    [
      "ledger/durability/marks.js",
      "timeOfEntry(entry) > this.requiredAfter",
      "false",
    ],
  ],
  full: [["ledger/ledger.js", "isStoredWhenFull(tx.events)", "false"]],
  pause: [["holds/pauses.js", "one.number > seen", "false"]],
  recount: [["holds/refresh.js", "votes.length < needed", "false"]],
};

/** Copies the build into `dir`, breaks it in each of these ways, and gives the copy's command. */
export function breakBuild(dir, names) {
  for (const part of ["dist", "policies", "package.json"])
    cpSync(join(ROOT, part), join(dir, part), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(dir, "node_modules"));
  for (const [file, sound, broken] of names.flatMap((name) => BREAKS[name])) {
    const path = join(dir, "dist/src", file);
    const source = readFileSync(path, "utf8");
    if (!source.includes(sound))
      throw new Error(`${file} has no "${sound}". Update ${import.meta.url}.`);
    writeFileSync(path, source.replaceAll(sound, broken));
  }
  return join(dir, "dist/cli/main.js");
}
