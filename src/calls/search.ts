// How the desk's search and the audit's read a query, and what they read of a call's arguments.
import type { Json } from "../input/json.ts";
import type { Args } from "./call.ts";
import { amountsIn, type Display } from "./display.ts";

/** A call may have 1 MiB of arguments, and the searched text is kept in memory. */
const MOST_CHARACTERS = 20_000;

/** Joins the texts, without case or accents. */
export function searchable(texts: (string | undefined)[]): string {
  const text = texts.join("\n").normalize("NFKD");
  return text.replace(/[\u0300-\u036f]/g, "").toLowerCase();
}

/** The words and the quoted phrases of a query, all of which must appear. */
export function searchFor(query = ""): string[] {
  const terms = searchable([query]).matchAll(/["“]([^"”]+)["”]|[^\s"“”]+/g);
  return [...terms].map(([word, phrase]) => phrase ?? word);
}

function valuesIn(key: string, value: Json): string[] {
  if (Array.isArray(value)) return value.flatMap((one) => valuesIn(key, one));
  if (value === null || typeof value !== "object") return [`${key}: ${value}`];
  return Object.entries(value).flatMap((entry) => valuesIn(...entry));
}

/** Each value with its name, and each amount as money. Short ones come first, so that a long text hides no id. */
export function textOfArgs(
  args: Args,
  display?: Display,
  longest = MOST_CHARACTERS,
): string {
  const money = amountsIn(display, args).flatMap(
    ({ reading }) => reading ?? [],
  );
  const texts = [...money, ...valuesIn("", args)];
  texts.sort((a, b) => a.length - b.length);
  return texts.join("\n").slice(0, longest);
}
