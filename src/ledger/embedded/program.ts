import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Refusal } from "../../refusal.ts";
import { isTooOld, tooOld } from "../redis/version.ts";

/** Where `npm start` puts a conda-forge build, seen from dist/src/ledger/embedded. */
const INSTALLED = fileURLToPath(
  new URL("../../../../.programs/bin", import.meta.url),
);

/** The first Redis or Valkey that is new enough. An older one would not find the ledger's files. */
export function findServerProgram(): { name: string; path: string } {
  const folders = [...(process.env.PATH?.split(delimiter) ?? []), INSTALLED];
  let refusal: Refusal | undefined;
  for (const name of ["redis-server", "valkey-server"]) {
    for (const folder of folders.filter(isAbsolute)) {
      const path = join(folder, name);
      if (!existsSync(path)) continue;
      const { stdout } = spawnSync(path, ["--version"], { encoding: "utf8" });
      const version = /\bv=(\S+)/.exec(stdout ?? "")?.[1] ?? "";
      if (!isTooOld(version)) return { name, path };
      const fix = "Install one (https://redis.io/downloads), or set REDIS_URL.";
      refusal ??= tooOld(path, version, fix);
    }
  }
  throw (
    refusal ??
    new Refusal(
      "unavailable",
      "Redis 7.0 or later is not installed. Run `sudo apt-get install redis-server` or `brew install redis`, or set REDIS_URL.",
    )
  );
}
