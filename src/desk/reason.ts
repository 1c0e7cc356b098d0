import { z } from "zod";

export const MAX_REASON = 4000;

/**
 * A person's reason or note. Line breaks are normalised before the length is checked, because a
 * browser counts one as one character but sends two.
 */
export const reasonText = z
  .string()
  .overwrite((text) => text.replace(/\r\n?/g, "\n"))
  .trim()
  .max(MAX_REASON);
