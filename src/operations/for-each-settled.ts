import { Refusal } from "../refusal.ts";

/** Runs `work` on every item even if some fail, and then throws the first failure. It stops at once if Redis is down. */
export async function forEachSettled<T>(
  items: Iterable<T>,
  work: (item: T) => Promise<unknown>,
): Promise<void> {
  const failures: unknown[] = [];
  for (const item of items) {
    try {
      await work(item);
    } catch (error) {
      if (error instanceof Refusal && error.code === "unavailable") throw error;
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
}
