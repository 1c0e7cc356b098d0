import { z } from "zod";

export const MAX_REASON = 4000;

/**
 * A person's reason or note. They chose these words for the agent, so nothing in them is masked.
 * A browser counts a line break as one character, and sends two.
 */
export const reasonText = z
  .string()
  .overwrite((text) => text.replace(/\r\n?/g, "\n"))
  .trim()
  .max(MAX_REASON);
