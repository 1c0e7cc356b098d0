import type { Reading } from "./reading.ts";
import { text } from "./text.ts";

/** The words that `as` takes. */
export const READINGS = { text } satisfies Record<string, Reading>;
