// When two commands are alike enough for one grant.

import { maskText } from "../calls/masking.ts";
import type { Part } from "../effects/effect.ts";
import type { CommandKind } from "../holds/offer.ts";
import { holdsMask } from "../secrets/mask.ts";
import { shortHash } from "../text/hash.ts";
import { shellQuoted } from "../text/shell-quote.ts";

/** More than this cannot be said in a sentence. */
const MOST_KINDS = 8;
const LONGEST_NAME = 200;

const ANY = "…";
const PLAIN = /^[\w./:=@,+-]+$/;
const SUBCOMMAND = /^[a-z][a-z:-]*$/;
const NUMBER_OR_HASH = /^(?:\d+|(?=.*\d)[\da-f-]{7,})$/;
const FILE_BELOW = /^(?:\.\/)?(?:\w[\w.-]*\/)*\w[\w-]*\.[a-z]{1,4}$/i;

/**
 * Nobody knows which of an unknown program's words decides what it does, so all must be equal.
 * After a subcommand, only a number, a hash or a file below the folder may differ.
 */
function patternOf(words: string[]): string {
  const program = words.findIndex((word) => !/^\w+=/.test(word));
  const hasSubcommand = SUBCOMMAND.test(words[program + 1] ?? "");
  const shown = words.map((word, at) => {
    const mayBeValue = words[at - 1]?.startsWith("-");
    const varies =
      NUMBER_OR_HASH.test(word) || (!mayBeValue && FILE_BELOW.test(word));
    if (hasSubcommand && at > program && varies) return ANY;
    return PLAIN.test(word) ? word : shellQuoted(word);
  });
  return shown.join(" ");
}

function kindOf(part: Part, secrets: string[]): CommandKind | undefined {
  if (!part.name || part.touchesGate) return undefined;
  if (part.effects.includes("install") && !part.words) return undefined;
  const isUnknown = part.effects.includes("unknown");
  const name = isUnknown ? part.words && patternOf(part.words) : part.name;
  if (!name || name.length > LONGEST_NAME) return undefined;
  if (holdsMask(maskText(name))) return undefined;
  // A variable may have carried a secret here, away from the name that gave it away.
  const words = isUnknown ? part.words?.join(" ") : name;
  if (secrets.some((secret) => words?.includes(secret))) return undefined;
  const effects = part.effects.toSorted();
  return { key: shortHash(JSON.stringify([name, effects])), name, effects };
}

/** Undefined if any of the parts cannot be read, or would show one of the line's `secrets`. */
export function kindsOf(
  parts: Part[],
  secrets: string[],
): CommandKind[] | undefined {
  const kinds = new Map<string, CommandKind>();
  for (const part of parts) {
    const kind = kindOf(part, secrets);
    if (!kind) return undefined;
    kinds.set(kind.key, kind);
  }
  const isSayable = kinds.size > 0 && kinds.size <= MOST_KINDS;
  return isSayable ? [...kinds.values()] : undefined;
}
