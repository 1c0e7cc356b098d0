// An approver's changes to a call's arguments. The client and the hook use this file too, so it
// must not import any library.

import { isObject, type Json } from "../input/json.ts";
import { Refusal } from "../refusal.ts";
import { shorten } from "../text/shorten.ts";

/** One argument that a person changed. */
export interface Edit {
  /** A dot path, through objects only. */
  path: string;
  before: Json;
  after: Json;
}

export function valueAt(args: unknown, path: string): Json | undefined {
  return path
    .split(".")
    .reduce(
      (value, key) =>
        isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined,
      args,
    ) as Json | undefined;
}

function replaced(value: unknown, keys: string[], edit: Edit): unknown {
  const [key, ...rest] = keys;
  if (key === undefined)
    return value instanceof Date ? new Date(String(edit.after)) : edit.after;
  if (!isObject(value) || !Object.hasOwn(value, key)) {
    throw new Refusal(
      "invalid",
      `${edit.path} cannot be changed in this call.`,
    );
  }
  return { ...value, [key]: replaced(value[key], rest, edit) };
}

/** A copy of the arguments with the edits made. Throws if an edit cannot be made, rather than skip it. */
export function withEdits<Args>(args: Args, edits: Edit[] = []): Args {
  return edits.reduce(
    (sofar, edit) => replaced(sofar, edit.path.split("."), edit) as Args,
    args,
  );
}

/** The arguments as the agent sent them. */
export function withoutEdits<Args>(args: Args, edits: Edit[] = []): Args {
  return withEdits(
    args,
    edits.map((edit) => ({ ...edit, after: edit.before })),
  );
}

/** `amount from 84000 to 9000`. `format` may give a value in other words. */
export function describeEdits(
  edits: Edit[],
  longest = Infinity,
  format?: (path: string, value: Json) => string | undefined,
): string {
  const shown = (path: string, value: Json) =>
    format?.(path, value) ?? shorten(JSON.stringify(value), longest);
  return edits
    .map(
      ({ path, before, after }) =>
        `${path} from ${shown(path, before)} to ${shown(path, after)}`,
    )
    .join("; ");
}
