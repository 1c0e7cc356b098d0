import type { Json } from "../input/json.ts";
import { shorten } from "../text/shorten.ts";
import type { Args } from "./call.ts";

/** Names that say to whom, how much or what, most telling first. */
const TELLING = [
  /^(to|recipients?|destination)$/,
  /^b?cc$/,
  /^(amount|total|price|quantity)(_.+)?$|^cents$/,
  /^currency$/,
  /^(command|cmd|sql|query|script)$/,
  /^(url|(file_?|notebook_)?paths?|file|source|channel|email)$/,
  /^(subject|title)$/,
];

function rankOf(key: string, value: Json, tested: readonly string[]): number {
  if (tested.some((path) => path.split(".")[0] === key)) return -1;
  const telling = TELLING.findIndex((name) => name.test(key.toLowerCase()));
  if (telling >= 0) return telling;
  // A long text must not push a short argument out of sight.
  const isLong = JSON.stringify(value).length > 200;
  return TELLING.length + Number(isLong);
}

/** The arguments in the order a person needs them. `tested` are the dot paths that the rule read. */
export function decisiveFirst(
  args: Args,
  tested: readonly string[],
): [string, Json][] {
  return Object.entries(args)
    .map((entry) => ({ entry, rank: rankOf(...entry, tested) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ entry }) => entry);
}

/** One line for lists. Nothing is ever approved from it. */
export function previewOf(args: Args, tested: readonly string[]): string {
  const entries = decisiveFirst(args, tested);
  const parts = entries.slice(0, 3).map(([key, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return `${key}: ${text.slice(0, 200)}`;
  });
  if (entries.length > parts.length) parts.push("…");
  return shorten(parts.join(", "), 100);
}
