// Each data folder is noted outside itself, so that a deleted one can be told from one that was never made.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { userFolder } from "../../config/user-folder.ts";
import { shortHash } from "../../text/hash.ts";
import { dataFolderId } from "./witness.ts";

const noteOf = (dataDir: string) =>
  join(userFolder("state"), "data-folders", shortHash(dataDir));

const isInUse = (dataDir: string) => dataFolderId(dataDir) !== "new";

export function noteDataFolder(dataDir: string): void {
  const note = noteOf(dataDir);
  if (!isInUse(dataDir) || existsSync(note)) return;
  mkdirSync(dirname(note), { recursive: true, mode: 0o700 });
  writeFileSync(note, `${dataDir}\n`);
}

export function isDataFolderLost(dataDir: string): boolean {
  return existsSync(noteOf(dataDir)) && !isInUse(dataDir);
}
