import { statfsSync } from "node:fs";

/** Below this, not even a small write can be counted on. */
export const LEAST_ROOM = 64 * 1024;
/** A call of 1 MiB is stored more than once, so a write can fail with this much left. */
const LARGEST_WRITE = 4 * 1024 * 1024;

function hasRoom(folder: string, bytes: number): boolean {
  try {
    const { bsize, bavail, bfree, files, ffree } = statfsSync(folder);
    const blocks = process.getuid?.() === 0 ? bfree : bavail;
    // Some file systems do not count their files.
    return blocks * bsize >= bytes && (files === 0 || ffree > 0);
  } catch {
    // A folder that is gone has its own refusal.
    return true;
  }
}

/** Redis exits when it cannot append, and cannot log why, so the disk itself is asked. */
export function causeIfDiskIsFull(dataDir: string, needed = LARGEST_WRITE) {
  if (hasRoom(dataDir, needed)) return undefined;
  return `The disk that holds ${dataDir} is full, so nothing can be stored. Free some space there, and the desk goes on by itself.`;
}
