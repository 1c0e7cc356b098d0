// The archive's files are the only copy, so a command must put them where the service reads them.

import { sep } from "node:path";
import { realPath } from "../../input/paths.ts";
import { dataFolderId } from "../../ledger/durability/mark-files.ts";
import { sideTable } from "../../ledger/views/table.ts";
import { Refusal } from "../../refusal.ts";
import type { Context } from "../context.ts";

interface Folder {
  path: string;
  /** The id of the data folder that contains it, if one does. Another machine may have a folder at the same path. */
  inside?: string;
}

const folders = sideTable<Folder>("archive-folder");
const SERVICE = "service";

function folderOf({ ledger, keyStore }: Context): Folder {
  const path = realPath(ledger.archive.folder);
  const dataDir = keyStore && realPath(keyStore.dataDir);
  const isInside = dataDir && path.startsWith(dataDir + sep);
  return { path, inside: isInside ? dataFolderId(dataDir) : undefined };
}

/** The service calls this as it starts. */
export function recordArchiveFolder(context: Context): Promise<void> {
  const folder = folderOf(context);
  return context.ledger.transactInBackground(async (tx) =>
    tx.put(folders, SERVICE, folder),
  );
}

/** Throws unless this command would use the service's folder. If no service has ever run, any folder will do. */
export async function requireServicesFolder(context: Context): Promise<void> {
  const theirs = await context.ledger.get(folders, SERVICE);
  if (!theirs) return;
  const ours = folderOf(context);
  const isElsewhere =
    ours.inside && theirs.inside && ours.inside !== theirs.inside;
  if (ours.path === theirs.path && !isElsewhere) return;
  const difference =
    ours.path === theirs.path
      ? "of another machine or data folder"
      : `and this command would use ${ours.path}`;
  throw new Refusal(
    "conflict",
    `The service keeps its archive in ${theirs.path}, ${difference}, so nothing was changed. Run this with the service's DESK_DATA and DESK_ARCHIVE. If the archive has moved, start the service with its new place first.`,
  );
}
