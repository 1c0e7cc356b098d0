import { expect, test } from "vitest";
import { formatDuration, parseDuration } from "../../src/time/duration.ts";

test.each([
  ["90m", 5_400_000],
  ["1h30m", 5_400_000],
  [" 1.5 Hours ", 5_400_000],
  ["2D", 172_800_000],
])("%j is read as %i ms", (text, ms) => {
  expect(parseDuration(text)).toBe(ms);
});

test.each(["", "90", "h", "4 hats", "-1h", "1h 30", "1,5h"])(
  "%j is no duration",
  (text) => {
    expect(parseDuration(text)).toBeUndefined();
  },
);

test("a duration is shown in its nearest whole unit", () => {
  const shown = [40_000, 900_000, 3_600_000, 93_600_000, 259_200_000];
  expect(shown.map(formatDuration)).toEqual(["40s", "15m", "1h", "26h", "3d"]);
});
