import { DateTime, Info } from "luxon";
import { Refusal } from "../refusal.ts";
import { DAY, parseDuration } from "./duration.ts";

const MAX_DEFERRAL_MS = 100 * 365 * DAY;

const SPELLINGS = ["y/M/d", "y-M-d", "y.M.d", "d MMM y", "d MMMM y"].concat(
  "MMM d y",
  "MMMM d y",
);

/** Day and month may come in either order, so this returns up to two dates. */
function readNumeric(text: string, zone: string): DateTime[] {
  const parts = /^(\d{1,2})[/.-](\d{1,2})[/.-](\d{4})$/.exec(text);
  if (!parts) return [];
  const [a, b, year] = parts.slice(1).map(Number);
  return [
    DateTime.fromObject({ year, month: a, day: b }, { zone }),
    DateTime.fromObject({ year, month: b, day: a }, { zone }),
  ].filter((date) => date.isValid);
}

/** A date as people type it, or an ISO time. A bare date is the start of that day in the zone. */
function readDate(given: string, field: string, zone: string): DateTime {
  const text = given.trim();
  const plain = text.replace(/(?<=\d)(st|nd|rd|th)\b|,/gi, "");
  const refuse = (problem: string): never => {
    throw new Refusal("invalid", `${field} ${JSON.stringify(text)} ${problem}`);
  };

  const [one, other] = readNumeric(text, zone);
  if (one && other && !one.equals(other)) {
    refuse(`is ambiguous. Write ${one.toISODate()} or ${other.toISODate()}.`);
  }
  // Luxon would also read a bare `0900` or `2027` as ISO.
  const iso = /^\d{4}-\d\d-\d\d/.test(text) ? [text.replace(" ", "T")] : [];
  const date = [
    one,
    ...iso.map((time) => DateTime.fromISO(time, { zone })),
    ...SPELLINGS.map((spelling) =>
      DateTime.fromFormat(plain, spelling, { zone, locale: "en" }),
    ),
  ].find((reading) => reading?.isValid && reading.year > 1900);
  return date ?? refuse("is not a date. Write it like 2027-01-15, or 3d.");
}

const WEEKDAYS = Info.weekdays("long", { locale: "en" });

/** How far off `tomorrow` or the next such weekday is. A weekday may be cut to three letters or more. */
function spanToNamedDay(text: string, today: DateTime): number | undefined {
  const word = text.trim().toLowerCase();
  if (word === "tomorrow") return DAY;
  const index = WEEKDAYS.findIndex((day) => day.toLowerCase().startsWith(word));
  if (index < 0 || word.length < 3) return undefined;
  return (((index + 7 - today.weekday) % 7) + 1) * DAY;
}

/** When a deferral or an absence ends: the start of a day in the person's zone, or some hours from now. */
export function readUntil(text: string, zone: string, now: number): number {
  const local = DateTime.fromMillis(now, { zone });
  const span = spanToNamedDay(text, local) ?? parseDuration(text);
  const isInDays = !/\d *[hms]/i.test(text);
  let until: DateTime;
  if (span === undefined) until = readDate(text, "until", zone);
  else if (!isInDays || span % DAY !== 0) until = local.plus(span);
  else until = local.plus({ days: span / DAY }).startOf("day");
  const ahead = until.toMillis() - now;
  if (ahead > 0 && ahead < MAX_DEFERRAL_MS) return until.toMillis();
  const problem =
    ahead <= 0
      ? "is not in the future. Give a later day."
      : "is too far away. Leave it out to set no end.";
  throw new Refusal("invalid", `until ${JSON.stringify(text)} ${problem}`);
}

/** One end of a period: a date, a time, or a span back from now. A period includes its last day. */
export function readBound(
  text: string,
  end: "since" | "until" | "before",
  now: number,
): string {
  const span = parseDuration(text);
  if (span !== undefined)
    return new Date(Math.max(now - span, 0)).toISOString();
  const date = readDate(text, `--${end}`, "system");
  const isWholeDay = end === "until" && !text.includes(":");
  return (isWholeDay ? date.endOf("day") : date).toJSDate().toISOString();
}
