import type { Field } from "../input/yaml-field.ts";
import type { Person } from "./team.ts";

const TIME = /^(\d{1,2})(?:[:.h](\d\d)(?::00)?)?\s*(?:([ap])\.?m\.?)?$/;
const OFF = /^(off|false|no|none|never)$/;

/** Minutes after midnight. A bare `9` could be morning or evening, so it is refused. */
function parseTimeOfDay(text: string): number | undefined {
  const [, hours, minutes, half] = TIME.exec(text.trim().toLowerCase()) ?? [];
  if (!minutes && !half) return undefined;
  const hour = Number(hours);
  const minute = Number(minutes ?? 0);
  if (minute > 59) return undefined;
  if (!half) {
    const time = hour * 60 + minute;
    return time <= 24 * 60 ? time % (24 * 60) : undefined;
  }
  if (hour < 1 || hour > 12) return undefined;
  return ((hour % 12) + (half === "p" ? 12 : 0)) * 60 + minute;
}

function knownZone(timeZone: string): string | undefined {
  try {
    return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions()
      .timeZone;
  } catch {
    return undefined;
  }
}

export function readTimezone(field: Field): string {
  const typed = field.text().trim();
  const zone = knownZone(typed);
  // Intl takes IST, BST and +01:00, but they are ambiguous or miss summer time.
  const isShorthand = /^([a-z]{3}|[+-].*)$/i.test(typed) && zone !== "UTC";
  if (!zone || isShorthand) {
    throw field.wrong("Use a zone's full name, such as Europe/Lisbon, or UTC.");
  }
  return zone.toLowerCase() === typed.toLowerCase() ? zone : typed;
}

export function readDigest(field: Field): number[] {
  if (!field.isList && OFF.test(field.word())) return [];
  const times = field.items().flatMap((item) =>
    item
      .text()
      .split(",")
      .map((text) => {
        const time = parseTimeOfDay(text);
        if (time !== undefined) return time;
        throw item.wrong("Use a time such as 09:00 or 4pm, or off.");
      }),
  );
  return [...new Set(times)].sort((a, b) => a - b);
}

export function readQuiet(field: Field): Person["quiet"] {
  if (OFF.test(field.word())) return undefined;
  const ends = field.word().split(/[-–—]| to /);
  const [from, to] = ends.map(parseTimeOfDay);
  if (ends.length !== 2 || from === undefined || to === undefined) {
    throw field.wrong("Use two times, such as 20:00-08:00.");
  }
  if (from === to) throw field.wrong("Use two different times.");
  return { from, to };
}
