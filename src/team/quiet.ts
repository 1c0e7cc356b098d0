import { DateTime } from "luxon";
import { hasChat, type Person } from "./team.ts";

/** The given time of day on a local date. A time that a clock change skips moves past the gap. */
export function atMinutes(day: DateTime, minutes: number): DateTime {
  return day
    .startOf("day")
    .set({ hour: Math.floor(minutes / 60), minute: minutes % 60 });
}

/** A person as a card names them. */
export interface Addressee extends Person {
  /** Set if the card must not notify them. */
  isSpared?: true;
  /** Whose place they take. */
  covers?: string;
}

/**
 * Marks those who are away or in quiet hours as spared. If that would leave fewer than `needed` to
 * notify, it spares only those who are away, or else nobody.
 */
export function spareResting(
  people: Person[],
  needed: number,
  now: number,
): Addressee[] {
  const away = people.filter((one) => one.away);
  const resting = people.filter((one) => one.away || quietUntil(one, now));
  const leavesEnough = (spared: Person[]) =>
    people.filter((one) => hasChat(one) && !spared.includes(one)).length >=
    needed;
  const spared = [resting, away].find(leavesEnough) ?? [];
  return people.map((one) =>
    spared.includes(one) ? { ...one, isSpared: true } : one,
  );
}

/** A DM waits for the end of quiet hours, but one for someone who is away and not needed is never sent. */
export function isLeftAlone({ away, isSpared }: Addressee): boolean {
  return Boolean(away && isSpared);
}

/**
 * When the person's quiet hours end, or undefined outside them.
 * They hold back every DM but a P0's, cards that go to DMs included.
 */
export function quietUntil(person: Person, now: number): number | undefined {
  if (!person.quiet) return undefined;
  const { from, to } = person.quiet;
  const local = DateTime.fromMillis(now, { zone: person.timezone });
  const minutes = local.hour * 60 + local.minute;
  const isQuiet =
    from <= to
      ? minutes >= from && minutes < to
      : minutes >= from || minutes < to;
  if (!isQuiet) return undefined;
  const day = minutes < to ? local : local.plus({ days: 1 });
  const ends = atMinutes(day, to).getPossibleOffsets();
  return ends.map((end) => end.toMillis()).find((end) => end > now);
}
