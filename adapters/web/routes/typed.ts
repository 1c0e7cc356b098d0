import { z } from "zod";

/** A browser sends a field that was left empty as empty text. */
export const typed = z
  .string()
  .trim()
  .transform((text) => text || undefined)
  .optional();
