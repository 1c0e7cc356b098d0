import { addresses } from "./addresses.ts";
import { path } from "./path.ts";
import type { Reading } from "./reading.ts";
import { shell } from "./shell.ts";
import { text } from "./text.ts";
import { url } from "./url.ts";

/** The readings, by the word that chooses each under `as`. */
export const READINGS: Record<string, Reading> = {
  addresses,
  url,
  path,
  shell,
  text,
};
