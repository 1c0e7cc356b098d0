export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS: [RegExp, number][] = [
  [/^(s|secs?|seconds?)$/, SECOND],
  [/^(m|mins?|minutes?)$/, MINUTE],
  [/^(h|hrs?|hours?)$/, HOUR],
  [/^(d|days?)$/, DAY],
  [/^(w|weeks?)$/, 7 * DAY],
];

/** Milliseconds in `90m`, `1h30m` or `2 days`. A bare number is no duration: its unit is a guess. */
export function parseDuration(text: string): number | undefined {
  const part = /(\d{1,9}(?:\.\d{1,9})?) *([a-z]+) */gy;
  const spelled = text.trim().toLowerCase();
  let total = 0;
  let read = 0;
  for (const [whole, count, word = ""] of spelled.matchAll(part)) {
    const unit = UNITS.find(([spelling]) => spelling.test(word));
    if (!unit) return undefined;
    total += Number(count) * unit[1];
    read += whole.length;
  }
  return read > 0 && read === spelled.length ? Math.round(total) : undefined;
}

/** The nearest whole unit, for people: `40s`, `15m`, `26h`, `3d`. */
export function formatDuration(ms: number): string {
  if (ms >= 2 * DAY) return `${Math.round(ms / DAY)}d`;
  if (ms >= 2 * HOUR || ms === HOUR) return `${Math.round(ms / HOUR)}h`;
  if (ms >= MINUTE) return `${Math.round(ms / MINUTE)}m`;
  return `${Math.round(Math.max(ms, 0) / SECOND)}s`;
}
