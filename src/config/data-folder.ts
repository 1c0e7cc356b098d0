import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { messageOf, Refusal } from "../refusal.ts";

/** Whoever can read this folder can approve, so only its owner may read it, and git ignores it. */
export function prepareDataFolder(dataDir: string): void {
  try {
    const isNew = mkdirSync(dataDir, { recursive: true }) !== undefined;
    chmodSync(dataDir, 0o700);
    if (isNew) writeFileSync(join(dataDir, ".gitignore"), "*\n");
  } catch (error) {
    throw new Refusal(
      "invalid",
      `Cannot use ${dataDir} for data (${messageOf(error)}). Set DESK_DATA to a folder of your own.`,
    );
  }
}

const ownerTokenPath = (dataDir: string) => join(dataDir, "owner.token");

export function readOwnerToken(dataDir: string): string | undefined {
  const path = ownerTokenPath(dataDir);
  return existsSync(path) ? readFileSync(path, "utf8").trim() : undefined;
}

export function saveOwnerToken(dataDir: string, secret: string): void {
  prepareDataFolder(dataDir);
  writeFileSync(ownerTokenPath(dataDir), `${secret}\n`, { mode: 0o600 });
}
