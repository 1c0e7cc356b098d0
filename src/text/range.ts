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

/** What lies of the ranges within a part of their text, counted from that part's start. */
export function rangesWithin(ranges: Range[], [from, to]: Range): Range[] {
  return ranges
    .filter(([start, end]) => end > from && start < to)
    .map(([start, end]) => [
      Math.max(start, from) - from,
      Math.min(end, to) - from,
    ]);
}
