// Ranges of a stream, as XRANGE writes them.

export interface Range {
  /** "-", an id, a time in milliseconds, or "(" and an id to leave that one out. */
  from: string;
  to: string;
}

/** Before every entry. */
export const NO_ENTRY = "0-0";

/** When Redis stored it, by its own clock. */
export const timeOfEntry = (id: string) => Number.parseInt(id, 10);

function sequenceOf(id: string, bare: number): number {
  const dash = id.indexOf("-");
  return dash < 0 ? bare : Number(id.slice(dash + 1));
}

/** Negative if `id` comes first. A bare time stands for its sequence number `bare`. */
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
