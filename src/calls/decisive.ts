import type { Json } from "../input/json.ts";
import { shorten } from "../text/shorten.ts";
import type { Args } from "./call.ts";
import { pairIn } from "./edit-pair.ts";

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
  const lower = key.toLowerCase();
  const telling = TELLING.findIndex((name) => name.test(lower));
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

/** The start of an edit's two texts is mostly alike, so a list shows the first lines that differ. */
function withEditInBrief(entries: [string, Json][]): [string, Json][] {
  const pair = pairIn(entries);
  if (!pair) return entries;
  const [old = [], next = []] = pair.texts.map((text) => text.split("\n"));
  const differs = old.findIndex((line, at) => line !== next[at]);
  const at = differs < 0 ? old.length : differs;
  const [from, to] = [old, next].map((lines) =>
    shorten(lines[at]?.trim() ?? "", 30),
  );
  const isAll = old.length === 1 && next.length === 1;
  const brief = `${from || "(nothing)"} → ${to || "(nothing)"}${isAll ? "" : " …"}`;
  return entries
    .filter(([key]) => key !== pair.keys[1])
    .map(([key, value]) =>
      key === pair.keys[0] ? ["edit", brief] : [key, value],
    );
}

/** One line for lists. Nothing is ever approved from it. */
export function previewOf(args: Args, tested: readonly string[]): string {
  const entries = withEditInBrief(decisiveFirst(args, tested));
  const parts = entries.slice(0, 3).map(([key, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return `${key}: ${text.slice(0, 200)}`;
  });
  if (entries.length > parts.length) parts.push("…");
  return shorten(parts.join(", "), 100);
}
