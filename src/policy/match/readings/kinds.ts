import { addresses } from "./addresses.ts";
import { path } from "./path.ts";
import type { Reading } from "./reading.ts";
import { shell } from "./shell.ts";
import { text } from "./text.ts";
import { url } from "./url.ts";

/** The words that `as` takes. */
export const READINGS: Record<string, Reading> = {
  addresses,
  url,
  path,
  shell,
  text,
};
