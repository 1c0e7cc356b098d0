// Finds secrets inside text. A mask could hide the very thing that a person must judge, so in doubt
// a value is shown. Every pattern is anchored or bounded, so the time is linear.
import type { Range } from "../../text/range.ts";
import { assignedSecrets } from "./assigned.ts";
import { hasIssuedToken, issuedSecrets } from "./issued.ts";
import { placedSecrets } from "./placed.ts";
import { ValueReader } from "./value-reader.ts";

/** In order and apart. */
export function secretsIn(text: string): Range[] {
  const hasWords = /[\s:=/<]/.test(text);
  // Most keys and names end here: a private key's first line has spaces.
  if (!hasWords && !hasIssuedToken(text)) return [];
  const found = [...issuedSecrets(text)];
  if (hasWords) {
    const reader = new ValueReader(text);
    for (const range of assignedSecrets(reader)) found.push(range);
    for (const range of placedSecrets(reader)) found.push(range);
  }
  const apart: Range[] = [];
  for (const [start, end] of found.sort((a, b) => a[0] - b[0])) {
    const last = apart.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else apart.push([start, end]);
  }
  return apart;
}
