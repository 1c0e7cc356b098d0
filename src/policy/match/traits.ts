// A trait is one of a call's effects, or one of a path's places. The conditions `effect` and `place`
// work alike: each finds the traits of a value, and checks them against its list.
import type { Call } from "../../calls/call.ts";
import {
  EVERYDAY_EFFECTS,
  type Part,
  PLAIN_WORDS,
} from "../../effects/effect.ts";
import { worstFirst } from "../../effects/gravity.ts";
import type { Place } from "../../effects/place.ts";
import { type Answer, NO, UNSURE, YES } from "./answer.ts";

export interface Trait {
  word: string;
  /** In plain words, with secrets masked. */
  says: string;
  /** The program and subcommand that it comes from. */
  name?: string;
  /** An `unknown` that a list may also name as `unlisted`. */
  isUnlisted?: boolean;
}

export interface Traits {
  key: "effect" | "place";
  listed: string[];
  /** Finds the traits of one value of the argument. A condition on the whole call passes no text. */
  of(text: string, call: Call): Trait[];
}

const EVERYDAY = [...EVERYDAY_EFFECTS, "workspace", "temp", "notes"];
const MAX_DESCRIBED = 3;

const PLACE_WORDS: Record<Place, string> = {
  workspace: "is in the project",
  temp: "is in a temporary folder",
  notes: "is among the agent's own notes",
  outside: "is outside the project",
  secret: "may hold credentials",
  hooks: "makes other programs run code",
  gate: "is part of the desk's gate",
  "gate-keys": "holds the desk's tokens",
};

export function traitsOfParts(parts: Part[]): Trait[] {
  const traits: Trait[] = [];
  for (const { name, effects, says, touchesGate, isUnlisted } of parts) {
    if (touchesGate) {
      traits.push({
        word: "gate",
        says: says.system ?? PLAIN_WORDS.gate,
        name,
      });
    }
    for (const word of effects) {
      const trait = { word, says: says[word] ?? PLAIN_WORDS[word], name };
      traits.push(word === "unknown" ? { ...trait, isUnlisted } : trait);
    }
  }
  return traits;
}

export function traitsOfPlaces(places: Place[], arg: string, call: Call) {
  return places.map((word): Trait => {
    const isGuess = word === "outside" && !call.workspace;
    const words = isGuess
      ? "may be outside the project, as the call names no workspace"
      : PLACE_WORDS[word];
    return { word, says: `${arg} ${words}` };
  });
}

export function isAmong({ word, isUnlisted }: Trait, listed: string[]) {
  return listed.includes(word) || (!!isUnlisted && listed.includes("unlisted"));
}

/** With `doubtsUnknown`, an unknown effect is unsure instead of a no, since it could be any of those listed. */
export function answerFor(
  traits: Trait[],
  listed: string[],
  doubtsUnknown: boolean,
) {
  let answer: Answer = 0;
  for (const trait of traits) {
    if (isAmong(trait, listed)) answer |= YES;
    else answer |= doubtsUnknown && trait.word === "unknown" ? UNSURE : NO;
  }
  return answer;
}

/**
 * Describes the traits that decided, and any others that a person would want to know of, the worst
 * first. Only more of a kind that is already named may be left out.
 */
export function describeTraits(
  traits: Trait[],
  decided: (one: Trait) => boolean,
) {
  const deciding = traits.filter(decided);
  if (deciding.length === 0) return undefined;
  const others = traits.filter(({ word }) => !EVERYDAY.includes(word));
  const sorted = worstFirst([...deciding, ...others]);
  const all = [...new Set(sorted.map(({ says }) => says))];
  const firstOfKind = sorted
    .filter(({ word }, at) => word !== sorted[at - 1]?.word)
    .map(({ says }) => says);
  const room = MAX_DESCRIBED - new Set(firstOfKind).size;
  const left = all
    .filter((one) => !firstOfKind.includes(one))
    .slice(Math.max(room, 0));
  if (left.length <= 1) return all.join("; ");
  const said = all.filter((one) => !left.includes(one));
  return [...said, `and ${left.length} more`].join("; ");
}
