import { z } from "zod";

/** A browser sends a field that was left empty as empty text. */
export const typed = z
  .string()
  .trim()
  .transform((text) => text || undefined)
  .optional();

/** `ID:ROUND` for each item, in one field or several, as rounds by id. */
export const roundsSeen = z
  .union([z.string(), z.array(z.string())])
  .default([])
  .transform((seen) => {
    const pairs = [seen]
      .flat()
      .join(" ")
      .matchAll(/([cf]_\w+):(\d+)/g);
    return Object.fromEntries(
      [...pairs].map(([, id, round]) => [id, Number(round)]),
    ) as Record<string, number>;
  });
