// The service records how it was started in its data folder, for commands that run without its environment.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { Refusal } from "../refusal.ts";

export interface LastStart {
  /** The addresses that this desk has listened on, the latest first. The owner's token is sent only to these. */
  addresses: string[];
  hasOutsideRedis: boolean;
}

/** With DESK_PORT=0, every start has a new address. */
const MAX_ADDRESSES = 32;

const lastStartFile = (dataDir: string) => join(dataDir, "last-start.json");

export function readLastStart(dataDir: string): LastStart | undefined {
  const file = lastStartFile(dataDir);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
}

export function noteStart(dataDir: string, start: LastStart): void {
  const earlier = readLastStart(dataDir)?.addresses ?? [];
  const addresses = [...new Set([...start.addresses, ...earlier])];
  const note = { ...start, addresses: addresses.slice(0, MAX_ADDRESSES) };
  writeFileAtomic.sync(lastStartFile(dataDir), `${JSON.stringify(note)}\n`);
}

const EMBEDDED_FILES = ["appendonlydir", "appendonly.aof"];

/** Without REDIS_URL, a desk that last ran on an outside Redis would begin a second, empty ledger. */
export function refuseSecondLedger(desk: { dataDir: string; envFile: string }) {
  const { dataDir, envFile } = desk;
  if (!readLastStart(dataDir)?.hasOutsideRedis) return;
  if (EMBEDDED_FILES.some((name) => existsSync(join(dataDir, name)))) return;
  throw new Refusal(
    "invalid",
    `This desk keeps its ledger in an outside Redis, but REDIS_URL is not set. Put it in ${envFile}. To begin an empty ledger instead, delete ${lastStartFile(dataDir)}.`,
  );
}
