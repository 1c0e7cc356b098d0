import type { Redis } from "ioredis";
import { type Check, passed, refused } from "../../../src/config/check.ts";
import { Archive } from "../../../src/ledger/archive/archive.ts";

/** Nothing for a desk that has never archived. */
export async function checkArchive(
  redis: Redis,
  folder: string,
): Promise<Check[]> {
  const archive = new Archive(redis, folder);
  try {
    if ((await archive.head()) === "") return [];
    await archive.check();
    return [passed("Archive", `its files are in ${folder}`)];
  } catch (error) {
    return [refused("Archive", error)];
  }
}
