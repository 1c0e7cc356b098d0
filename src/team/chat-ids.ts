import type { Field } from "../input/yaml-field.ts";
import type { ChatIds } from "./team.ts";

type ReadId = (field: Field) => string;

/** What a chat platform adds to the team file. */
export interface PlatformKeys {
  /** Its key under a person or a channel. Flags, variables and stored data are named after it. */
  name: string;
  /** `group` is for a platform whose own groups can be approvers. */
  ids: Record<"member" | "channel", ReadId> & { group?: ReadId };
  /** What its accounts' ids look like, to know one that a relay gives as a requester. */
  accountShape: RegExp;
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
  kind: keyof PlatformKeys["ids"],
): ChatIds {
  const found: ChatIds = {};
  for (const { name, ids } of platforms) {
    const read = ids[kind];
    if (read && keys[name]) found[name] = read(keys[name]);
  }
  return found;
}
