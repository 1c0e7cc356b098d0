import { worksHere } from "../files.ts";
import type { Step } from "../step.ts";

/** Restoring packages is `fetch`, and yet it fills the folder that it runs in. */
export function restore(step: Step): void {
  worksHere(step);
}
