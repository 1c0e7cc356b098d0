import { argumentsAt } from "../calls/arguments-at.ts";
import type { Args } from "../calls/call.ts";
import type { Json } from "../input/json.ts";

/** Undefined if one is missing: a grant for "no recipient" would pin nothing. */
export function valuesAt(args: Args, paths: string[]) {
  const found = paths.flatMap((path) => argumentsAt(args, path));
  if (found.some(([, value]) => (value ?? null) === null)) return undefined;
  return found as [path: string, value: Json][];
}
