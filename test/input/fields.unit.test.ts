import { expect, test } from "vitest";
import { isoTime, readFields } from "../../src/input/fields.ts";

test.each([
  "2027-01-15T09:00:00Z",
  "2027-01-15t09:00:00.000z",
  "2027-01-15 09:00:00+00:00",
  "2027-01-15T10:00:00+0100",
  "2027-01-15 04:00:00-05",
  "2027-01-15 14:30:00 +0530",
])("%s is nine o'clock UTC", (text) => {
  expect(readFields(isoTime, text, "ran_at")).toBe(Date.UTC(2027, 0, 15, 9));
});

test.each(["2027-01-15", "2027-01-15 09:00:00", "01/02/2027 09:00Z"])(
  "%s is refused, as it could be more than one moment",
  (text) => {
    expect(() => readFields(isoTime, text, "ran_at")).toThrow(/with its zone/);
  },
);
