import {
  evolveFinding,
  type Finding,
  type FindingEvent,
  isOnDesk,
  isPutAway,
  OWN_SOURCE,
  roundOf,
  type Sighting,
  statusOf,
} from "./finding.ts";
import { lapsingAnswers } from "./wording.ts";

export interface Changes {
  events: FindingEvent[];
  /** The findings that have just become P0s on somebody's desk. */
  alerts: Finding[];
}

function isNews(known: Finding, { source, report }: Sighting): boolean {
  return (
    !known.present ||
    JSON.stringify(known.report) !== JSON.stringify(report) ||
    // A fault that is raised after someone resolved it has not gone.
    (source === OWN_SOURCE && known.answer?.action === "resolve")
  );
}

/** An answer was given to something less urgent, so it lapses. Only a drop is for good. */
function risesToP0(known: Finding, { report }: Sighting): boolean {
  return (
    report.severity === "P0" &&
    known.report.severity !== "P0" &&
    known.answer?.action !== "drop"
  );
}

/** Only what differs from the ledger becomes an event, so a source that repeats itself adds nothing. */
export function sight(
  sightings: Sighting[],
  known: ReadonlyMap<string, Finding>,
  { seenAt, isLatest }: { seenAt: number; isLatest: boolean },
  now: number,
): Changes {
  const changes: Changes = { events: [], alerts: [] };
  for (const sighting of sightings) {
    const { id, ...stated } = sighting;
    const before = known.get(id);
    const addsAge = seenAt < (before?.firstSeen ?? Infinity);
    const differs = isLatest && before && isNews(before, sighting);
    if (!addsAge && !differs) continue;

    const type = isLatest ? "finding.reported" : "finding.backdated";
    const rises = differs && risesToP0(before, sighting);
    const round = rises ? roundOf(before) + 1 : undefined;
    const event = {
      type,
      at: now,
      finding: id,
      seenAt,
      round,
      lapses: differs ? lapsingAnswers(before, sighting) : undefined,
      ...stated,
    } as const;
    changes.events.push(event);
    const finding = evolveFinding(before, event);
    const comesBack = rises && isPutAway(statusOf(before, now));
    const isDue = comesBack || !before?.alerted;
    if (isDue && finding?.alerted && isOnDesk(finding, now)) {
      changes.alerts.push(finding);
    }
  }
  return changes;
}
