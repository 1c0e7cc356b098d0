import {
  evolveFinding,
  type Finding,
  type FindingEvent,
  isClosedOrDeferred,
  isOnDesk,
  roundOf,
  type Sighting,
  statusOf,
} from "./finding.ts";
import { isQuestion } from "./question.ts";
import { lapsingAnswers } from "./wording.ts";

export interface Changes {
  events: FindingEvent[];
  /** The findings that have just become P0s on somebody's desk. */
  alerts: Finding[];
}

interface Run {
  seenAt: number;
  isLatest: boolean;
  /** It is reported on its own, which says that it has just happened. A whole run only lists what stands. */
  isAddition: boolean;
}

/** Whether it has happened again since its source cleared it, or since someone resolved it. */
function recurs(known: Finding, { report }: Sighting, run: Run): boolean {
  if (!known.present) return true;
  // Asking a question again must not discard its answer.
  const isAskedAgain = isQuestion(report);
  return run.isAddition && !isAskedAgain && known.answer?.action === "resolve";
}

/** A drop or a deferral is about the future too. Other answers were about the last time. */
function lapsesOnReturn({ answer }: Finding, { report }: Sighting): boolean {
  return (
    answer?.action === "resolve" ||
    (answer?.action === "ack" && report.severity === "P0")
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
  run: Run,
  now: number,
): Changes {
  const { seenAt, isLatest } = run;
  const changes: Changes = { events: [], alerts: [] };
  for (const sighting of sightings) {
    const { id, ...stated } = sighting;
    const before = known.get(id);
    const addsAge = seenAt < (before?.firstSeen ?? Infinity);
    const returns = isLatest && before && recurs(before, sighting, run);
    const differs =
      isLatest &&
      before &&
      (returns ||
        JSON.stringify(before.report) !== JSON.stringify(sighting.report));
    if (!addsAge && !differs) continue;

    const type = isLatest ? "finding.reported" : "finding.backdated";
    const rises = differs && risesToP0(before, sighting);
    const reopens = rises || (returns && lapsesOnReturn(before, sighting));
    const round = reopens ? roundOf(before) + 1 : undefined;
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
    const comesBack =
      returns || (rises && isClosedOrDeferred(statusOf(before, now)));
    const isDue = comesBack || !before?.alerted;
    if (isDue && finding?.report.severity === "P0" && isOnDesk(finding, now)) {
      changes.alerts.push(finding);
    }
  }
  return changes;
}
