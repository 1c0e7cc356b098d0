// Judges a tool by the words of its name, in any spelling: get_issue, list-teams, searchJiraIssues.

import type { Risk } from "../../calls/call.ts";
import { wordList } from "../../input/catalogue.ts";
import type { Effect } from "../effect.ts";
import {
  AMBIGUOUS_VERBS,
  NOUNS,
  READING_PHRASES,
  SUBJECTS,
  VERBS,
  VIEWS,
} from "./data.ts";

const MAX_NAME = 200;
/** A verb may follow the name of its server and of a thing: aws_s3_list_buckets. */
const MAX_PREFIX = 3;
const LAST_VERBS = wordList("tools.trailing-verbs").words;
const REPORTS = wordList("tools.reports").words;

export function wordsOf(name: string): string[] {
  return name
    .slice(0, MAX_NAME)
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, " ")
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean);
}

export const onlyReads = (effect: Effect) =>
  effect === "read" || effect === "fetch";

/** Empty if the words reveal nothing. */
function effectsOfClause(words: string[], server: string[]): Effect[] {
  /** Whether the word before this one is surely a noun. In `empty_list` it could be an unlisted verb. */
  const followsNoun = (at: number) => {
    const word = words[at - 1];
    if (word === undefined) return true;
    return /[^su]s$/.test(word) || SUBJECTS.has(word) || server.includes(word);
  };
  const joined = `-${words.join("-")}`;
  const phrase = READING_PHRASES.find((one) => joined.endsWith(`-${one}`));
  if (phrase) {
    const before = words.slice(0, -phrase.split("-").length);
    return ["read", ...effectsOfClause(before, server)];
  }
  const at = words.findIndex((word) => VERBS.has(word));
  const last = words.at(-1) ?? "";
  if (at < 0) {
    return VIEWS.has(last) && followsNoun(words.length - 1) ? ["read"] : [];
  }

  const found = words.filter((word) => VERBS.has(word));
  const effectOf = (word: string) => VERBS.get(word) ?? "unknown";
  const isRead = onlyReads(effectOf(words[at] ?? ""));
  if (!isRead && !LAST_VERBS.includes(last)) return found.map(effectOf);
  if (isRead && (at > MAX_PREFIX || /-check-(in|out|off)\b/.test(joined))) {
    return ["unknown"];
  }
  // A word that could be a noun is a verb if a plural follows it, as in crm_list_contacts.
  const isVerb =
    followsNoun(at) || (at < words.length - 1 && last.endsWith("s"));
  if (isRead && AMBIGUOUS_VERBS.has(words[at] ?? "") && !isVerb) return [];
  // In `archive_list`, "archive" is the verb and "list" is what it changes.
  const isNoun = (word: string) =>
    NOUNS.has(word) && (isRead || word !== words[0] || last !== "list");
  return found.filter((word) => !isNoun(word)).map(effectOf);
}

/** Empty if the name reveals nothing. Each half of a name such as `get_and_send` is judged separately. */
export function effectsOfName(name: string, server = ""): Effect[] {
  if (name.length > MAX_NAME) return ["unknown"];
  const clauses = wordsOf(name)
    .join(" ")
    // "Merge request" is a noun, and must not count as the verb "merge".
    .replace(/\bmerge requests?\b/g, "mr")
    .split(/ (?:and|or|then) /)
    .map((clause) => effectsOfClause(clause.split(" "), wordsOf(server)));
  const effects = clauses.flatMap((one): Effect[] =>
    one.length === 0 && clauses.length > 1 ? ["unknown"] : one,
  );
  const acting = effects.filter((effect) => !onlyReads(effect));
  return [...new Set(acting.length > 0 ? acting : effects)];
}

/** The lowest risk that a tool with this name can have, and why. */
export interface Harm {
  risk: Risk;
  why: string;
}

const HARMS = {
  destroy: {
    risk: "destructive",
    why: "its name says that it deletes or ends something",
  },
  ship: {
    risk: "write",
    why: "its name says that it reaches what others depend on",
  },
  unread: { risk: "write", why: "its name is too long to judge" },
} as const;

/**
 * Whether a name says that the tool destroys or ships, plainly enough to outweigh a claim that it
 * reads. `payment_status` and `get_reset_status` only report on such things.
 */
export function harmInName(name: string, server: string): Harm | undefined {
  if (name.length > MAX_NAME) return HARMS.unread;
  const effects = effectsOfName(name, server);
  const harm = (["destroy", "ship"] as const).find((one) =>
    effects.includes(one),
  );
  if (!harm) return undefined;
  const words = wordsOf(name);
  const [first = ""] = words;
  const startsReading =
    VERBS.get(first) === "read" && !AMBIGUOUS_VERBS.has(first);
  const isAboutThings =
    harm === "ship" &&
    words.slice(0, -1).every((word) => NOUNS.has(word) || !VERBS.has(word));
  const isReport =
    REPORTS.includes(words.at(-1) ?? "") &&
    !words.some((word) => /^(?:and|or|then)$/.test(word)) &&
    (startsReading || isAboutThings);
  return isReport ? undefined : HARMS[harm];
}
