import type { Field } from "../input/yaml-field.ts";

type ReadId = (field: Field) => string;

/** What a chat platform adds to the team file. */
export interface PlatformKeys {
  /** Its key under a person or a channel. Flags, variables and stored data are named after it. */
  name: string;
  /** `group` is for a platform whose own groups can be approvers. */
  ids: Record<"member" | "channel", ReadId> & { group?: ReadId };
  /** Matches its account ids, to recognise one that a relay gives as a requester. */
  accountShape: RegExp;
  /** Top-level keys of its own, each a list of ids. */
  lists?: Record<string, ReadId>;
}

/** A reader for ids that ignore case. It returns them in upper case. */
export function idLike(shape: RegExp, fix: string): ReadId {
  return (field) => {
    const id = field.word().toUpperCase();
    if (shape.test(id)) return id;
    throw field.wrong(fix);
  };
}
