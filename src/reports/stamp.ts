import { iso } from "../holds/answer.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../time/duration.ts";

const padded = (value: number, digits: number) =>
  String(Math.floor(value)).padStart(digits, "0");

let latest = { start: 0, date: "1970-01-01" };

/** As `iso`, at a fraction of its cost: rows come in order, so most have the date of the last. */
export function stampOf(time: number): string {
  const start = Math.floor(time / DAY) * DAY;
  if (start !== latest.start)
    latest = { start, date: iso(start).slice(0, -14) };
  const ms = time - start;
  const hour = padded(ms / HOUR, 2);
  const minute = padded((ms % HOUR) / MINUTE, 2);
  const second = padded((ms % MINUTE) / SECOND, 2);
  return `${latest.date}T${hour}:${minute}:${second}.${padded(ms % SECOND, 3)}Z`;
}
