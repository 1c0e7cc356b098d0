/** Like `matchAll`, but much faster when nothing matches, since `matchAll` first copies the pattern. */
export function matchesIn(
  text: string,
  pattern: RegExp,
): Iterable<RegExpExecArray> {
  return text.search(pattern) < 0 ? [] : text.matchAll(pattern);
}

/** A test for whether a text matches any of the patterns. It joins them into one, so none may have a backreference. */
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
