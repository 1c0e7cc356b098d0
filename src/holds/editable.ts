// Which arguments of a held call a person may change, and whether the values they gave are acceptable.

import { isDeepStrictEqual } from "node:util";
import type { Args } from "../calls/call.ts";
import { type Edit, valueAt, withEdits } from "../calls/edit.ts";
import { maskArgs } from "../calls/masking.ts";
import { isObject, type Json } from "../input/json.ts";
import { Refusal } from "../refusal.ts";
import { holdsMask } from "../secrets/mask.ts";
import { shorten } from "../text/shorten.ts";
import type { Hold } from "./hold.ts";

const MAX_SAMPLE_ITEMS = 5;

export function describeType(value: Json): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "a list";
  if (typeof value === "string") return "text";
  if (typeof value === "boolean") return "true or false";
  return typeof value === "number" ? "a number" : "an object";
}

/** The dot paths that can be edited in this call. A null cannot be, because an edit must keep the value's type. */
export function editablePaths(hold: Hold, args: Args): string[] {
  if (!hold.acceptsEdits || hold.state.status !== "pending") return [];
  if (hold.ruling.noEditPasses) return [];
  return (hold.ruling.terms.editable ?? []).filter((path) => {
    const value = valueAt(args, path) ?? null;
    return value !== null && !holdsMask(value);
  });
}

function typeError(
  path: string,
  before: Json,
  after: Json,
): string | undefined {
  if (describeType(before) !== describeType(after))
    return `${path} must stay ${describeType(before)}.`;
  if (Array.isArray(before) && Array.isArray(after)) {
    // Items may be added, removed and moved, so an item may have the type of any that the list had.
    const samples = before.slice(0, MAX_SAMPLE_ITEMS);
    for (const [index, item] of after.entries()) {
      const errors = [...before.slice(index, index + 1), ...samples].map(
        (sample) => typeError(`${path}[${index}]`, sample, item),
      );
      if (errors.length > 0 && errors.every(Boolean)) return errors[0];
    }
  }
  if (!isObject(before) || !isObject(after)) return undefined;
  return Object.entries(after as Args)
    .filter(([key]) => Object.hasOwn(before, key))
    .map(([key, value]) =>
      typeError(`${path}.${key}`, (before as Args)[key] ?? null, value),
    )
    .find(Boolean);
}

function refuse(problem: string): never {
  throw new Refusal(
    "invalid",
    `${shorten(problem, 400)} Nothing was approved.`,
  );
}

/** The values in `given` that differ from the call's. Throws if one is at a path that the rule does not list. */
function changesIn(
  given: Args,
  known: Args,
  listed: string[],
  parent = "",
): Edit[] {
  return Object.entries(given).flatMap(([key, after]) => {
    const path = parent + key;
    const before = Object.hasOwn(known, key) ? known[key] : undefined;
    if (isDeepStrictEqual(before, after)) return [];
    if (before === undefined) refuse(`The call has no argument ${path}.`);
    // A key with a dot in its name is not the nested argument that the rule's path means.
    const isPlain = !key.includes(".");
    if (isPlain && listed.includes(path)) return [{ path, before, after }];
    if (isPlain && isObject(before) && isObject(after))
      return changesIn(after as Args, before as Args, listed, `${path}.`);
    return refuse(
      `${path} is not editable. The rule lets you change ${listed.join(", ")}.`,
    );
  });
}

/** `args` are the hold's masked arguments. `given` has the new values, and may repeat unchanged ones. */
export function editsOf(hold: Hold, args: Args, given: Args): Edit[] {
  const listed = hold.ruling.terms.editable ?? [];
  if (listed.length === 0)
    refuse("This call's rule lists nothing as editable.");
  if (!hold.acceptsEdits) {
    refuse(
      "This call was not sent with accepts_edits, so its agent would run the original. Deny it with a reason instead.",
    );
  }
  const edits = changesIn(given, args, listed);
  const stored = maskArgs(withEdits(args, edits), hold);
  for (const { path, before, after } of edits) {
    if (holdsMask(before))
      refuse(`${path} holds a masked value, and so cannot be edited.`);
    const error = typeError(path, before, after);
    if (error) refuse(error);
    if (holdsMask(valueAt(stored, path)))
      refuse(
        `The new ${path} looks like a secret or a mask, and the desk stores no secrets.`,
      );
  }
  return edits;
}
