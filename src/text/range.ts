/** A part of a text, as `slice` takes it. */
export type Range = [start: number, end: number];

/** The text in pieces, each inside one of the ranges or outside all. The ranges are in order and apart. */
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

/** The ranges of a part of a text that starts at `offset`, counted from the start of the whole. */
export function shifted(ranges: Range[], offset: number): Range[] {
  return ranges.map(([start, end]) => [start + offset, end + offset]);
}

/** In order, with those that overlap made one. */
export function merged(ranges: Range[]): Range[] {
  const apart: Range[] = [];
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = apart.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else apart.push([start, end]);
  }
  return apart;
}

/** What lies of the ranges within a part of their text, counted from that part's start. */
export function rangesWithin(ranges: Range[], [from, to]: Range): Range[] {
  return ranges
    .filter(([start, end]) => end > from && start < to)
    .map(([start, end]) => [
      Math.max(start, from) - from,
      Math.min(end, to) - from,
    ]);
}
