import { shorten } from "../text/shorten.ts";

/** Whether a change lets more through, or lets more people decide. Absent when it does not. */
export type Loosening = "yes" | "maybe" | undefined;

/** One difference between two versions of the policy or the team file. */
export interface Change {
  text: string;
  loosens?: Loosening;
}

/** What the ledger keeps of an edit. */
export interface Changes {
  /** Those that loosen come first, then those that may. */
  listed: Change[];
  /** These count the unlisted too. */
  total: number;
  loosen: number;
  mayLoosen: number;
}

const MOST_LOOSENINGS = 200;
const MOST_OTHERS = 50;
const LONGEST = 600;

/** A pattern with a line break in it must not pass for a change of its own. */
const onOneLine = (text: string) =>
  shorten(text.replace(/\r?\n|\r/g, "\\n"), LONGEST);

export function worstOf(all: Loosening[]): Loosening {
  return all.includes("yes") ? "yes" : all.find(Boolean);
}

/** Each kind has room of its own, so no number of harmless changes can crowd out a loosening. */
export function bounded(changes: Change[]): Changes {
  const those = (kind: Loosening) =>
    changes.filter(({ loosens }) => loosens === kind);
  const [sure, unsure] = [those("yes"), those("maybe")];
  const listed = [
    ...sure.concat(unsure).slice(0, MOST_LOOSENINGS),
    ...those(undefined).slice(0, MOST_OTHERS),
  ];
  return {
    listed: listed.map((one) => ({ ...one, text: onOneLine(one.text) })),
    total: changes.length,
    loosen: sure.length,
    mayLoosen: unsure.length,
  };
}

export const LABELS = { yes: "Loosens", maybe: "May loosen" };

export function lineOf({ text, loosens }: Change): string {
  return loosens ? `${LABELS[loosens]}: ${text}` : text;
}

/** Counts what is left when only these are shown. */
export function restOf(changes: Changes, shown: Change[]): string | undefined {
  const rest = changes.total - shown.length;
  if (rest === 0) return undefined;
  const less = (all: number, kind: Loosening) =>
    all - shown.filter(({ loosens }) => loosens === kind).length;
  const [sure, unsure] = [
    less(changes.loosen, "yes"),
    less(changes.mayLoosen, "maybe"),
  ];
  const kinds = [
    sure > 0 && `${sure} ${sure === 1 ? "loosens" : "loosen"}`,
    unsure > 0 && `${unsure} may loosen`,
  ].filter(Boolean);
  const which = kinds.join(" and ") || "none loosens";
  return `and ${rest} more, of which ${which}`;
}

export function linesOfChanges(changes: Changes): string[] {
  if (changes.total === 0) return ["no rule or setting changed"];
  const rest = restOf(changes, changes.listed);
  return changes.listed.map(lineOf).concat(rest ?? []);
}
