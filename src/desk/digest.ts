import { DateTime } from "luxon";
import { atMinutes } from "../team/quiet.ts";
import type { Person } from "../team/team.ts";
import { MINUTE } from "../time/duration.ts";

/** One of the times of day at which a person gets a digest, on one date. */
export interface Slot {
  /**
   * The local date and the minute of the day, such as `2027-01-15 540`. A slot's time can occur
   * twice when clocks go back.
   */
  name: string;
  date: string;
  at: number;
}

/** What is stored about a person's digests. */
export interface DigestLog {
  /** The latest slot that has been handled, whether or not a digest was sent. */
  slot?: Slot;
  sent?: { date: string; items: string };
}

export interface DeskSummary {
  total: number;
  /** Whether it holds an unacknowledged P0 or P1. */
  pressing: boolean;
  /** A hash of the ids of everything on it. */
  items: string;
}

/** A new person is not sent the digest of a slot that passed before they were known. */
const NEW_PERSON_GRACE = 5 * MINUTE;

export function localDate(person: Person, now: number): string {
  const local = DateTime.fromMillis(now, { zone: person.timezone });
  return local.toFormat("yyyy-MM-dd");
}

/** The latest slot that has passed, unless it has been handled. Earlier ones that were missed are skipped. */
export function dueSlot(person: Person, log: DigestLog, now: number) {
  const today = DateTime.fromMillis(now, { zone: person.timezone });
  const latest = [today.minus({ days: 1 }), today]
    .flatMap((day) =>
      person.digest.map((minutes): Slot => {
        const date = day.toFormat("yyyy-MM-dd");
        const at = atMinutes(day, minutes).toMillis();
        return { name: `${date} ${minutes}`, date, at };
      }),
    )
    .filter((slot) => slot.at <= now)
    .sort((a, b) => a.at - b.at)
    .at(-1);
  if (!latest || !log.slot) return latest;
  const isNew = latest.at > log.slot.at && latest.name !== log.slot.name;
  return isNew ? latest : undefined;
}

export function isBeforeJoining(
  slot: Slot,
  log: DigestLog,
  now: number,
): boolean {
  return !log.slot && now - slot.at > NEW_PERSON_GRACE;
}

/** An empty desk gets no digest. The same items get at most one a week, unless one of them is pressing. */
export function isWorthSending(
  summary: DeskSummary,
  { sent }: DigestLog,
  slot: Slot,
): boolean {
  if (summary.total === 0) return false;
  if (summary.pressing || summary.items !== sent?.items) return true;
  const day = (date: string) => DateTime.fromISO(date, { zone: "utc" });
  return day(slot.date).diff(day(sent.date)).as("days") >= 7;
}
