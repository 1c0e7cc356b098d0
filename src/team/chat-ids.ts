import type { Field } from "../input/yaml-field.ts";
import type { ChatIds } from "./team.ts";

type ReadId = (field: Field) => string;

/** What a chat platform adds to the team file. */
export interface PlatformKeys {
  /** Its key under a person or a channel. Flags, variables and stored data are named after it. */
  name: string;
  ids: Record<"member" | "channel", ReadId>;
  /** Top-level keys of its own, each a list of ids. */
  lists?: Record<string, ReadId>;
}

/** For an id in which letter case means nothing. It is kept in upper case. */
export function idLike(shape: RegExp, fix: string): ReadId {
  return (field) => {
    const id = field.word().toUpperCase();
    if (shape.test(id)) return id;
    throw field.wrong(fix);
  };
}

export function readChatIds(
  platforms: PlatformKeys[],
  keys: Partial<Record<string, Field>>,
  kind: "member" | "channel",
): ChatIds {
  const found: ChatIds = {};
  for (const { name, ids } of platforms) {
    if (keys[name]) found[name] = ids[kind](keys[name]);
  }
  return found;
}
