// Ids of stream entries (`MILLISECONDS-SEQUENCE`), and ranges of them in the syntax of XRANGE.

export interface Range {
  /** "-", an id, a time in milliseconds, or "(" and an id to exclude that id. `to` is alike, with "+". */
  from: string;
  to: string;
}

/** An id that comes before every entry's. */
export const NO_ENTRY = "0-0";

/** When the entry was stored, by Redis's clock. */
export const timeOfEntry = (id: string) => Number.parseInt(id, 10);

function sequenceOf(id: string, bare: number): number {
  const dash = id.indexOf("-");
  return dash < 0 ? bare : Number(id.slice(dash + 1));
}

/** Negative if `id` comes first. If `other` is only a time, `bare` is taken as its sequence number. */
export function compareIds(id: string, other: string, bare = 0): number {
  return (
    timeOfEntry(id) - timeOfEntry(other) ||
    sequenceOf(id, 0) - sequenceOf(other, bare)
  );
}

export function isFrom(from: string, id: string): boolean {
  if (from === "-") return true;
  return from.startsWith("(")
    ? compareIds(id, from.slice(1)) > 0
    : compareIds(id, from) >= 0;
}

export function isUpTo(to: string, id: string): boolean {
  if (to === "+") return true;
  return to.startsWith("(")
    ? compareIds(id, to.slice(1), Infinity) < 0
    : compareIds(id, to, Infinity) <= 0;
}
