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
  /** These counts include the changes that are not listed. */
  total: number;
  loosen: number;
  mayLoosen: number;
}

const MAX_LOOSENINGS = 200;
const MAX_OTHERS = 50;
const MAX_LENGTH = 600;

/** A pattern with a line break in it must not pass for a change of its own. */
const onOneLine = (text: string) =>
  shorten(text.replace(/\r?\n|\r/g, "\\n"), MAX_LENGTH);

export function worstOf(all: Loosening[]): Loosening {
  return all.includes("yes") ? "yes" : all.find(Boolean);
}

/** Caps loosenings and harmless changes separately, so that harmless ones cannot crowd out a loosening. */
export function bounded(changes: Change[]): Changes {
  const those = (kind: Loosening) =>
    changes.filter(({ loosens }) => loosens === kind);
  const [sure, unsure] = [those("yes"), those("maybe")];
  const listed = [
    ...sure.concat(unsure).slice(0, MAX_LOOSENINGS),
    ...those(undefined).slice(0, MAX_OTHERS),
  ];
  return {
    listed: listed.map((one) => ({ ...one, text: onOneLine(one.text) })),
    total: changes.length,
    loosen: sure.length,
    mayLoosen: unsure.length,
  };
}

const LABELS = { yes: "Loosens", maybe: "May loosen" };

export function lineOf({ text, loosens }: Change): string {
  return loosens ? `${LABELS[loosens]}: ${text}` : text;
}

/** A line that counts the changes which are not shown. */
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
