/** As `matchAll`, which copies its pattern each time: many times the cost of a search that finds nothing. */
export function matchesIn(
  text: string,
  pattern: RegExp,
): Iterable<RegExpExecArray> {
  return text.search(pattern) < 0 ? [] : text.matchAll(pattern);
}

/** Whether any of the patterns is in a text, by one search for each set of flags. None may have a backreference. */
export function anyOf(patterns: RegExp[]): (text: string) => boolean {
  const sources = new Map<string, string[]>();
  for (const { source, flags } of patterns) {
    const key = flags.replace(/[dg]/g, "");
    sources.set(key, [...(sources.get(key) ?? []), source]);
  }
  const unions = [...sources].map(
    ([flags, some]) => new RegExp(some.join("|"), flags),
  );
  return (text) => unions.some((union) => union.test(text));
}
