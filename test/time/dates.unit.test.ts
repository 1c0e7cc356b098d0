import { expect, test } from "vitest";
import { readUntil } from "../../src/time/dates.ts";

const NOW = Date.parse("2026-12-25T15:00:00Z");
const until = (text) =>
  new Date(readUntil(text, "America/New_York", NOW)).toISOString();

test.each([
  "2027-01-15",
  " 2027-1-15 ",
  "2027/01/15",
  "15 Jan 2027",
  "15th january 2027",
  "January 15, 2027",
  "15/01/2027",
  "1/15/2027",
  "15.01.2027",
  "21d",
  "3 weeks",
])("%j is the start of 15 January in the person's zone", (text) => {
  expect(until(text)).toBe("2027-01-15T05:00:00.000Z");
});

test.each([
  ["4h", "2026-12-25T19:00:00.000Z"],
  ["24h", "2026-12-26T15:00:00.000Z"],
  ["48 Hours", "2026-12-27T15:00:00.000Z"],
  ["1440m", "2026-12-26T15:00:00.000Z"],
  ["1d24h", "2026-12-27T15:00:00.000Z"],
])("%j runs from now", (text, time) => {
  expect(until(text)).toBe(time);
});

test.each([
  ["01/02/2027", "ambiguous. Write 2027-01-02 or 2027-02-01"],
  ["2027-02-30", "not a date"],
  ["01/02/27", "not a date"],
  ["soon", "not a date"],
  ["3", "not a date"],
  ["2026-12-25", "not in the future"],
  ["999999999w", "too far"],
])("%j is refused, naming the field", (text, message) => {
  expect(() => until(text)).toThrow(new RegExp(`^until .*${message}`));
});
