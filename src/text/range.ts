/** A part of a text, as `slice` takes it. */
export type Range = [start: number, end: number];

/** Cuts the text at the ranges' ends. The ranges must be sorted, and must not overlap. */
export function piecesOf(text: string, ranges: Range[]) {
  const pieces: { text: string; isInside: boolean }[] = [];
  let at = 0;
  for (const [start, end] of ranges) {
    pieces.push({ text: text.slice(at, start), isInside: false });
    pieces.push({ text: text.slice(start, end), isInside: true });
    at = end;
  }
  pieces.push({ text: text.slice(at), isInside: false });
  return pieces.filter((piece) => piece.text !== "");
}

export function shifted(ranges: Range[], offset: number): Range[] {
  return ranges.map(([start, end]) => [start + offset, end + offset]);
}

/** Sorts the ranges, and joins those that overlap. */
export function merged(ranges: Range[]): Range[] {
  const apart: Range[] = [];
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = apart.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else apart.push([start, end]);
  }
  return apart;
}

/** Clips the ranges to a part of their text, and counts them from that part's start. */
export function rangesWithin(ranges: Range[], [from, to]: Range): Range[] {
  return ranges
    .filter(([start, end]) => end > from && start < to)
    .map(([start, end]) => [
      Math.max(start, from) - from,
      Math.min(end, to) - from,
    ]);
}
