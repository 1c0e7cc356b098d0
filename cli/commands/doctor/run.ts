import { type Check, refused } from "../../../src/config/check.ts";

/** A check gives one result, several, or none if it does not apply. */
export type Results = Check | Check[] | undefined;

/** Runs the checks at once and keeps their order. One that throws is reported as a failure under its key. */
export async function runChecks(
  checks: Record<string, () => Results | Promise<Results>>,
): Promise<Check[]> {
  const results = Object.entries(checks).map(async ([name, check]) => {
    try {
      return (await check()) ?? [];
    } catch (error) {
      return refused(name, error);
    }
  });
  return (await Promise.all(results)).flat();
}
