import { statfsSync } from "node:fs";

/** With less free space than this, even a small write may fail. */
export const MIN_FREE_BYTES = 64 * 1024;
/** A call of 1 MiB is stored more than once, so a write can fail with this much left. */
const LARGEST_WRITE_BYTES = 4 * 1024 * 1024;

function hasRoom(folder: string, bytes: number): boolean {
  try {
    const { bsize, bavail, bfree, files, ffree } = statfsSync(folder);
    const blocks = process.getuid?.() === 0 ? bfree : bavail;
    // Some file systems have no limit on inodes, and report 0.
    return blocks * bsize >= bytes && (files === 0 || ffree > 0);
  } catch {
    // A folder that is gone is reported elsewhere.
    return true;
  }
}

/** On a full disk Redis exits and cannot log why, so check the disk itself. Undefined if it has room. */
export function causeIfDiskIsFull(
  dataDir: string,
  needed = LARGEST_WRITE_BYTES,
) {
  if (hasRoom(dataDir, needed)) return undefined;
  return `The disk that holds ${dataDir} is full, so nothing can be stored. Free some space there, and the desk goes on by itself.`;
}
