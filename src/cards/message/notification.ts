// Some platforms read markup in notifications, so an agent's words appear there only if they cannot be
// markup, a mention or a link.

import { shorten } from "../../text/shorten.ts";
import { visible } from "../../text/visible.ts";

const LONGEST_TEXT = 100;
const WORD =
  /^[("'“‘]?(?:#(?=\d)|[-./]*)[\p{L}\p{N}\p{Sc}][\p{L}\p{M}\p{N}_.,+@/'’%=-]*[)"”:;!?.,…]*$|^[-·→]$/u;
const MENTION_OR_LINK = /@(everyone|here|channel)|\.\w+\/|www\./i;

export function safeName(name: string, otherwise: string): string {
  return /^[a-z\d][\w.-]{0,80}$/i.test(name) ? name : otherwise;
}

/** The start of a text, with `…` in place of the words that are not safe. */
export function safeWords(text: string): string {
  return shorten(text.trim(), LONGEST_TEXT)
    .split(/\s+/)
    .map(visible)
    .map((word) =>
      WORD.test(word) && !MENTION_OR_LINK.test(word) ? word : "…",
    )
    .join(" ")
    .replace(/…( …)+/g, "…");
}

const isSafe = (word: string) => safeWords(word) === word;

/** A path or an address is seldom safe whole, so only its host or its safe end is kept. */
export function safeGist(gist: string): string {
  const words = gist.split(" ").map((word) => {
    const host = /:\/\/(?:[^/]*@)?([\w.-]+)/.exec(word)?.[1];
    const names = word.split("/");
    const ends = names.map((_, at) => names.slice(at).join("/"));
    return host ?? ends.find(isSafe) ?? word;
  });
  return safeWords(words.join(" "));
}
