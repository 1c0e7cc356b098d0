// Each data folder in use is recorded in the user's state directory, so that a deleted data folder can
// be told from one that was never created.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { userFolder } from "../../config/user-folder.ts";
import { shortHash } from "../../text/hash.ts";
import { dataFolderId } from "./mark-files.ts";

const recordFileOf = (dataDir: string) =>
  join(userFolder("state"), "data-folders", shortHash(dataDir));

const isInUse = (dataDir: string) => dataFolderId(dataDir) !== "new";

export function noteDataFolder(dataDir: string): void {
  const file = recordFileOf(dataDir);
  if (!isInUse(dataDir) || existsSync(file)) return;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(file, `${dataDir}\n`);
}

export function isDataFolderLost(dataDir: string): boolean {
  return existsSync(recordFileOf(dataDir)) && !isInUse(dataDir);
}
