import { type Part, PLAIN_WORDS } from "./effect.ts";
import type { Surroundings } from "./surroundings.ts";

/** What each command of a line does. A list of words is one command, as `desk run` gives it. */
export function effectsOf(_command: string, _around: Surroundings): Part[] {
  const says = { unknown: PLAIN_WORDS.unknown };
  return [{ effects: ["unknown"], says, touchesGate: false }];
}
