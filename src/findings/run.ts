import {
  evolveFinding,
  type Finding,
  type FindingEvent,
  isClosedOrDeferred,
  isOnDesk,
  type ReportedFinding,
  roundOf,
  statusOf,
} from "./finding.ts";
import { isQuestion } from "./question.ts";
import { lapsingAnswers } from "./wording.ts";

interface Changes {
  events: FindingEvent[];
  /** The findings that have just become P0s on somebody's desk. */
  alerts: Finding[];
}

interface Run {
  seenAt: number;
  isLatest: boolean;
  /**
   * True for a single added finding, which means that it has just happened. A whole run only lists
   * what is still true.
   */
  isAddition: boolean;
}

/** What a new report means for a stored finding. Undefined if it changes nothing. */
function changeOf(known: Finding, reported: ReportedFinding, run: Run) {
  const { report } = reported;
  const answered = known.answer?.action;
  const isP0 = report.severity === "P0";
  // It has happened again since its source cleared it, or since someone resolved it. Asking a question
  // again does not count, because that must not discard its answer.
  const returns =
    !known.present ||
    (run.isAddition && answered === "resolve" && !isQuestion(report));
  if (!returns && JSON.stringify(known.report) === JSON.stringify(report))
    return undefined;

  // An answer that was given to something less urgent no longer applies, unless it was a drop.
  const risesToP0 =
    isP0 && known.report.severity !== "P0" && answered !== "drop";
  // A drop or a deferral also covers later occurrences. Other answers covered only the last one.
  const wasForLastTime = answered === "resolve" || (answered === "ack" && isP0);
  const reopens = risesToP0 || (returns && wasForLastTime);
  return {
    returns,
    risesToP0,
    round: reopens ? roundOf(known) + 1 : undefined,
    lapses: lapsingAnswers(known, reported),
  };
}

/**
 * Compares reported findings with the stored ones. Only differences become events, so a repeated
 * run adds nothing.
 */
export function diffFindings(
  reportedFindings: ReportedFinding[],
  known: ReadonlyMap<string, Finding>,
  run: Run,
  now: number,
): Changes {
  const { seenAt, isLatest } = run;
  const changes: Changes = { events: [], alerts: [] };
  for (const reported of reportedFindings) {
    const { id, ...stated } = reported;
    const before = known.get(id);
    const addsAge = seenAt < (before?.firstSeen ?? Infinity);
    const change =
      isLatest && before ? changeOf(before, reported, run) : undefined;
    if (!addsAge && !change) continue;

    const event = {
      type: isLatest ? "finding.reported" : "finding.backdated",
      at: now,
      finding: id,
      seenAt,
      round: change?.round,
      lapses: change?.lapses,
      ...stated,
    } as const;
    changes.events.push(event);
    const finding = evolveFinding(before, event);
    const wasHidden = before && isClosedOrDeferred(statusOf(before, now));
    const isDue =
      !before?.alerted || change?.returns || (change?.risesToP0 && wasHidden);
    if (isDue && finding?.report.severity === "P0" && isOnDesk(finding, now)) {
      changes.alerts.push(finding);
    }
  }
  return changes;
}
