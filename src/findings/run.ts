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

export interface Changes {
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

/** Whether it has happened again since its source cleared it, or since someone resolved it. */
function recurs(
  known: Finding,
  { report }: ReportedFinding,
  run: Run,
): boolean {
  if (!known.present) return true;
  // Asking a question again must not discard its answer.
  const isAskedAgain = isQuestion(report);
  return run.isAddition && !isAskedAgain && known.answer?.action === "resolve";
}

/** A drop or a deferral also applies to later occurrences. Other answers applied only to the last one. */
function lapsesOnReturn(
  { answer }: Finding,
  { report }: ReportedFinding,
): boolean {
  return (
    answer?.action === "resolve" ||
    (answer?.action === "ack" && report.severity === "P0")
  );
}

/** The answer was given to something less urgent, so a rise to P0 cancels it, unless it was a drop. */
function risesToP0(known: Finding, { report }: ReportedFinding): boolean {
  return (
    report.severity === "P0" &&
    known.report.severity !== "P0" &&
    known.answer?.action !== "drop"
  );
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
    const returns = isLatest && before && recurs(before, reported, run);
    const differs =
      isLatest &&
      before &&
      (returns ||
        JSON.stringify(before.report) !== JSON.stringify(reported.report));
    if (!addsAge && !differs) continue;

    const type = isLatest ? "finding.reported" : "finding.backdated";
    const rises = differs && risesToP0(before, reported);
    const reopens = rises || (returns && lapsesOnReturn(before, reported));
    const round = reopens ? roundOf(before) + 1 : undefined;
    const event = {
      type,
      at: now,
      finding: id,
      seenAt,
      round,
      lapses: differs ? lapsingAnswers(before, reported) : undefined,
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
