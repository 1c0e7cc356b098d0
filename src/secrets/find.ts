// Finds secrets inside text. A mask could hide the very thing that a person must judge, so in doubt
// a value is shown. Every pattern is anchored or bounded, so the time is linear.
import { merged, type Range } from "../text/range.ts";
import { assignedSecrets } from "./assigned.ts";
import { commandSecrets } from "./commands.ts";
import { hasIssuedToken, issuedSecrets } from "./issued.ts";
import { placedSecrets } from "./placed.ts";
import { manifestSecrets, patchSecrets } from "./stored.ts";
import { ValueReader } from "./value-reader.ts";

/** In order and apart. */
export function secretsIn(text: string): Range[] {
  // Most keys and names end here: a private key's first line has spaces.
  if (!/[\s:=/<]/.test(text)) {
    return hasIssuedToken(text) ? merged([...issuedSecrets(text)]) : [];
  }
  const reader = new ValueReader(text);
  return merged([
    ...issuedSecrets(text),
    ...assignedSecrets(reader),
    ...placedSecrets(reader),
    ...commandSecrets(text),
    ...patchSecrets(text),
    ...manifestSecrets(text),
  ]);
}
