// Sorts the asked parts of a call into actions on targets. A grant covers later ones of the same kinds.

import { maskText } from "../calls/masking.ts";
import { type Effect, EVERYDAY_EFFECTS } from "../effects/effect.ts";
import type { TargetedPart } from "../effects/targets/action.ts";
import { ACTIONS, type Reach } from "../effects/targets/target.ts";
import { type CommandKind, coversCommand } from "../holds/offer.ts";
import { holdsMask } from "../secrets/mask.ts";

/** A card describes a grant in a few sentences, and more than this would not fit. */
const MAX_KINDS = 8;
const MAX_KIND_LENGTH = 300;
const MAX_LENGTH = 1600;

export interface HeldPart {
  part: TargetedPart;
  /** Those of its effects that the policy does not allow. */
  held: string[];
}

export interface AskedKind extends Required<CommandKind> {
  reach?: Reach;
  deploys?: boolean;
}

export const folderKind = (folder: string): AskedKind => ({
  name: ACTIONS.folder,
  effects: ["outside"],
  target: { folder },
  reach: "folder",
});

/** Work in another checkout is one kind, and whatever else the command needs a yes for is another. */
function kindsOfPart({ part, held }: HeldPart): AskedKind[] | undefined {
  const { folders } = part;
  const inFolders = held.includes("outside") ? (folders ?? []) : [];
  const isExplained = (effect: string) => effect === "outside" && folders;
  if (held.every(isExplained) && inFolders.length > 0)
    return inFolders.map(folderKind);
  const { action } = part;
  if (!action) return undefined;
  const counts = (effect: Effect) =>
    held.includes(effect) || !EVERYDAY_EFFECTS.includes(effect);
  const effects = part.effects.filter(
    (one) => counts(one) && !isExplained(one),
  );
  return [...inFolders.map(folderKind), { ...action, effects }];
}

const textOf = ({ name, target }: AskedKind) =>
  [name, ...Object.values(target)].join(" ");

/** Undefined if a part cannot be read, or if its kind would show one of the command's `secrets`. */
export function kindsOf(
  parts: HeldPart[],
  secrets: string[],
): AskedKind[] | undefined {
  const kinds: AskedKind[] = [];
  for (const one of parts) {
    const found = kindsOfPart(one);
    if (!found) return undefined;
    const isNew = (kind: AskedKind) =>
      !kinds.some(
        (other) => coversCommand(other, kind) && other.reach === kind.reach,
      );
    kinds.push(...found.filter(isNew));
    // A secret is recognised by the name beside it, and a variable may have brought it here without that name.
    const words = one.part.effects.includes("unknown") ? one.part.words : [];
    const texts = [...found.map(textOf), words?.join(" ") ?? ""];
    if (secrets.some((secret) => texts.some((text) => text.includes(secret))))
      return undefined;
    if (kinds.length > MAX_KINDS) return undefined;
  }
  const texts = kinds.map(textOf);
  const canBeShown =
    texts.join("").length <= MAX_LENGTH &&
    texts.every(
      (text) => text.length <= MAX_KIND_LENGTH && !holdsMask(maskText(text)),
    );
  return kinds.length > 0 && canBeShown ? kinds : undefined;
}
