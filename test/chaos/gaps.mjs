// A gap is a span whose writes Redis may have lost: `{ kind, from, to, isDeclared }`. Its kind is
// "failover" or "restore", and it is declared if the desk said that its history had gone back.

/** How long a card or a webhook can be on its way from a worker that is not frozen. */
const ON_ITS_WAY = 2000;

export function gapsDuring(gaps, from, to) {
  return gaps.filter((gap) => from <= gap.to && to >= gap.from);
}

/** As `gapsDuring`, but each lasts until it is settled. Until then no limit, grant or rule lets a call run. */
export function unsettledDuring(gaps, from, to) {
  const spans = gaps.map((gap) => ({ ...gap, to: gap.settledAt ?? Infinity }));
  return gapsDuring(spans, from, to);
}

/** The earliest time at which a worker can have read what it sent at `at`. */
export function readBy(freezes, at) {
  const since = at - ON_ITS_WAY;
  const frozenAt = gapsDuring(freezes, since, at).map(({ from }) => from);
  return Math.min(at, ...frozenAt) - ON_ITS_WAY;
}

/**
 * Whether the product may forget something that it said. A restore takes anything. A failover never
 * takes a release, a denial or a cancel, and takes anything else only if the desk then says so. A plain
 * read acknowledges nothing, so it may show what no replica has yet.
 */
export function mayBeLost(told, gaps = []) {
  const { sentAt, at, isPromise, isRead } = told;
  return gapsDuring(gaps, sentAt, at).some(
    ({ kind, isDeclared }) =>
      kind === "restore" || (!isPromise && (isDeclared || isRead)),
  );
}

export function wasRestoredAway(release, gaps) {
  return mayBeLost({ ...release, isPromise: true }, gaps);
}
