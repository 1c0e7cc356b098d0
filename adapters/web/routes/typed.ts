import { z } from "zod";

/** A browser sends a field that was left empty as empty text. */
export const typed = z
  .string()
  .trim()
  .transform((text) => text || undefined)
  .optional();

/** The rounds, by id, that a form gives as `ID:ROUND`: in the field `seen`, or in a box named `seen:…` for each item. */
export function roundsSeen(form: unknown): Record<string, number> {
  const pairs = Object.entries(form ?? {})
    .filter(([name]) => name.split(":")[0] === "seen")
    .flatMap(([, value]) => value)
    .join(" ")
    .matchAll(/([cf]_\w+):(\d+)/g);
  return Object.fromEntries(
    [...pairs].map(([, id, round]) => [id, Number(round)]),
  );
}
