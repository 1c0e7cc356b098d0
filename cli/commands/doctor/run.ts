import { type Check, refused } from "../../../src/config/check.ts";

/** A check gives one line, several, or none if it does not apply. */
export type Lines = Check | Check[] | undefined;

/** The name labels the failure that is reported if the check throws. */
export type NamedCheck<Subject> = [
  name: string,
  check: (subject: Subject) => Lines | Promise<Lines>,
];

/** Runs the checks at once and keeps their order. One that throws does not stop the others. */
export async function runChecks<Subject>(
  checks: NamedCheck<Subject>[],
  subject: Subject,
): Promise<Check[]> {
  const results = checks.map(async ([name, check]) => {
    try {
      return (await check(subject)) ?? [];
    } catch (error) {
      return refused(name, error);
    }
  });
  return (await Promise.all(results)).flat();
}
