// The conditions `effect` and `place` each find a call's traits, and hold them against a list.
import type { Call } from "../../calls/call.ts";
import { type Part, PLAIN_WORDS } from "../../effects/effect.ts";
import type { Place } from "../../effects/place.ts";
import type { Json } from "../../input/json.ts";
import { type Answer, NO, UNSURE, YES } from "./answer.ts";

/** One effect, or one place. */
export interface Trait {
  word: string;
  /** In plain words, with secrets masked. */
  says: string;
  /** The program and subcommand that it comes from. */
  name?: string;
}

export interface Traits {
  key: "effect" | "place";
  listed: string[];
  /** The hash of what the policy file adds to the catalogue. */
  effectSettings: string;
  /** Of one value of the argument. A condition with no argument is given none. */
  of(text: string, call: Call): Trait[];
  /** A list of words as one value. */
  joined?(values: Json[]): string;
}

const EVERYDAY = ["read", "edit", "run", "fetch", "workspace", "temp", "notes"];
const MOST_SAID = 3;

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
  for (const { name, effects, says, touchesGate } of parts) {
    if (touchesGate) {
      traits.push({
        word: "gate",
        says: says.system ?? PLAIN_WORDS.gate,
        name,
      });
    }
    for (const word of effects) {
      traits.push({ word, says: says[word] ?? PLAIN_WORDS[word], name });
    }
  }
  return traits;
}

export function traitsOfPlaces(places: Place[], arg: string, call: Call) {
  return places.map((word): Trait => {
    const isUntold = word === "outside" && !call.workspace;
    const words = isUntold
      ? "may be outside the project, as the call names no workspace"
      : PLACE_WORDS[word];
    return { word, says: `${arg} ${words}` };
  });
}

/** `isWary`: what is unknown could be any of the listed, so it does not count as none of them. */
export function answerFor(traits: Trait[], listed: string[], isWary: boolean) {
  let answer: Answer = 0;
  for (const { word } of traits) {
    if (listed.includes(word)) answer |= YES;
    else answer |= isWary && word === "unknown" ? UNSURE : NO;
  }
  return answer;
}

export const isEveryday = ({ word }: Trait) => EVERYDAY.includes(word);

/** The traits that decided, then any others that a person would want to know of. */
export function sayTraits(traits: Trait[], decided: (one: Trait) => boolean) {
  const deciding = traits.filter(decided);
  if (deciding.length === 0) return undefined;
  const others = traits.filter((one) => !isEveryday(one));
  const all = [...new Set([...deciding, ...others].map(({ says }) => says))];
  const more = all.length - MOST_SAID;
  const said =
    more > 1 ? [...all.slice(0, MOST_SAID), `and ${more} more`] : all;
  return said.join("; ");
}
