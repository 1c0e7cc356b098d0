// What the service notes in its data folder, for commands that run without its environment.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../refusal.ts";

export interface LastStart {
  /** Where this desk has answered, the latest first. The owner's token goes nowhere else. */
  addresses: string[];
  hasOutsideRedis: boolean;
}

/** With DESK_PORT=0, every start has a new address. */
const MOST_ADDRESSES = 32;

const lastStartFile = (dataDir: string) => join(dataDir, "last-start.json");

export function readLastStart(dataDir: string): LastStart | undefined {
  const file = lastStartFile(dataDir);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
}

export function noteStart(dataDir: string, start: LastStart): void {
  const earlier = readLastStart(dataDir)?.addresses ?? [];
  const addresses = [...new Set([...start.addresses, ...earlier])];
  const note = { ...start, addresses: addresses.slice(0, MOST_ADDRESSES) };
  const file = lastStartFile(dataDir);
  const draft = `${file}.${process.pid}`;
  writeFileSync(draft, `${JSON.stringify(note)}\n`, { flush: true });
  renameSync(draft, file);
}

const EMBEDDED_FILES = ["appendonlydir", "appendonly.aof"];

/** For a process with no REDIS_URL, which would otherwise begin a second, empty ledger. */
export function refuseSecondLedger(desk: { dataDir: string; envFile: string }) {
  const { dataDir, envFile } = desk;
  if (!readLastStart(dataDir)?.hasOutsideRedis) return;
  if (EMBEDDED_FILES.some((name) => existsSync(join(dataDir, name)))) return;
  throw new Refusal(
    "invalid",
    `This desk keeps its ledger in an outside Redis, but REDIS_URL is not set. Put it in ${envFile}. To begin an empty ledger instead, delete ${lastStartFile(dataDir)}.`,
  );
}
