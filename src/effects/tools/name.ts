// Judges a tool by the words of its name, in any spelling: get_issue, list-teams, searchJiraIssues.

import type { Risk } from "../../calls/call.ts";
import { wordList } from "../../input/catalogue.ts";
import type { Effect } from "../effect.ts";
import {
  ACTING_SUBJECTS,
  AMBIGUOUS_VERBS,
  GETTERS,
  NOUNS,
  PICTURES,
  PLAIN_NOUNS,
  PLAIN_VERBS,
  READING_PHRASE,
  SCREENS,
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

/** Whether a subject and a view could be an action after all: `email_summary`, `vm_snapshot`. */
function mayAct(subject: string | undefined, view: string, server: string[]) {
  if (!subject || server.includes(subject)) return false;
  return PICTURES.has(view)
    ? !SCREENS.has(subject)
    : ACTING_SUBJECTS.has(subject);
}

/** Empty if the words reveal nothing. */
function effectsOfClause(words: string[], server: string[]): Effect[] {
  /** In `empty_list`, the first word could be an unlisted verb. A word such as `kv` or `k8s` is a name. */
  const isThing = (word: string | undefined) =>
    word === undefined ||
    /[^su]s$|^..$|\d/.test(word) ||
    SUBJECTS.has(word) ||
    server.includes(word);
  const joined = `-${words.join("-")}`;
  const phrase = READING_PHRASE.exec(joined);
  if (phrase) {
    const before = joined.slice(0, phrase.index).split("-").slice(1);
    return ["read", ...effectsOfClause(before, server)];
  }
  const last = words.at(-1) ?? "";
  const isView =
    VIEWS.has(last) &&
    words.slice(REPORTS.includes(last) ? -2 : 0, -1).every(isThing) &&
    !mayAct(words.at(-2), last, server);
  const at = words.findIndex(
    (word) => VERBS.has(word) && !(isView && PLAIN_NOUNS.has(word)),
  );
  if (at < 0) return isView ? ["read"] : [];

  const found = words.filter((word) => VERBS.has(word));
  const effectOf = (word: string) => VERBS.get(word) ?? "unknown";
  const isRead = onlyReads(effectOf(words[at] ?? ""));
  if (!isRead && !LAST_VERBS.includes(last)) return found.map(effectOf);
  if (isRead && (at > MAX_PREFIX || /-check-(in|out|off)\b/.test(joined))) {
    return ["unknown"];
  }
  // A word that could be a noun is a verb if a plural follows it, as in crm_list_contacts.
  const isVerb =
    isThing(words[at - 1]) ||
    (at < words.length - 1 && (last.endsWith("s") || words[at] === "search"));
  if (isRead && AMBIGUOUS_VERBS.has(words[at] ?? "") && !isVerb) return [];
  // In `archive_list`, "archive" is the verb and "list" is what it changes.
  const isNoun = (word: string) =>
    NOUNS.has(word) && (isRead || word !== words[0] || last !== "list");
  const isObject = (word: string) =>
    GETTERS.has(words[at] ?? "") &&
    !GETTERS.has(word) &&
    (VIEWS.has(last) ||
      !(PLAIN_VERBS.has(word) || effectOf(word) === "destroy"));
  return found.filter((word) => !isNoun(word) && !isObject(word)).map(effectOf);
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
