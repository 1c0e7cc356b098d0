/** As `matchAll`, which copies its pattern each time: many times the cost of a search that finds nothing. */
export function matchesIn(
  text: string,
  pattern: RegExp,
): Iterable<RegExpExecArray> {
  return text.search(pattern) < 0 ? [] : text.matchAll(pattern);
}
