import { Refusal } from "../refusal.ts";

/** Gives every item its turn unless Redis is away, and then throws the first failure. */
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
