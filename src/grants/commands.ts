// Sorts shell commands into kinds. A grant covers later commands of the same kinds.

import { maskText } from "../calls/masking.ts";
import type { Part } from "../effects/effect.ts";
import type { CommandKind } from "../holds/offer.ts";
import { holdsMask } from "../secrets/mask.ts";
import { shortHash } from "../text/hash.ts";
import { shellQuoted } from "../text/shell-quote.ts";

/** A card describes a grant in one sentence, and more than this would not fit. */
const MAX_KINDS = 8;
const MAX_NAME_LENGTH = 200;

const ANY = "…";
const PLAIN = /^[\w./:=@,+-]+$/;
const SUBCOMMAND = /^[a-z][a-z:-]*$/;
const NUMBER_OR_HASH = /^(?:\d+|(?=.*\d)[\da-f-]{7,})$/;
const RELATIVE_FILE = /^(?:\.\/)?(?:\w[\w.-]*\/)*\w[\w-]*\.[a-z]{1,4}$/i;

/**
 * For a program that is not in the catalogue. Any of its words might decide what it does, so all
 * must be equal, except that a number, a hash or a relative file name may differ after a
 * subcommand.
 */
function patternOf(words: string[]): string {
  const program = words.findIndex((word) => !/^\w+=/.test(word));
  const hasSubcommand = SUBCOMMAND.test(words[program + 1] ?? "");
  const shown = words.map((word, at) => {
    const mayBeValue = words[at - 1]?.startsWith("-");
    const varies =
      NUMBER_OR_HASH.test(word) || (!mayBeValue && RELATIVE_FILE.test(word));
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
  if (!name || name.length > MAX_NAME_LENGTH) return undefined;
  if (holdsMask(maskText(name))) return undefined;
  // A secret is recognised by the name beside it, and a variable may have brought it here without that name.
  const words = isUnknown ? part.words?.join(" ") : name;
  if (secrets.some((secret) => words?.includes(secret))) return undefined;
  const effects = part.effects.toSorted();
  return { key: shortHash(JSON.stringify([name, effects])), name, effects };
}

/** Undefined if a part cannot be read, or if its kind would show one of the command's `secrets`. */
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
  const fitsSentence = kinds.size > 0 && kinds.size <= MAX_KINDS;
  return fitsSentence ? [...kinds.values()] : undefined;
}
