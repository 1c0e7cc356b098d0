// An answer belongs to the words that its person saw. These say when a source's new words outdate it.
import {
  FINDING_ACTIONS,
  type Finding,
  type FindingAction,
  OWN_SOURCE,
  type Sighting,
} from "./finding.ts";
import { isQuestion } from "./question.ts";
import type { Report } from "./report.ts";

/** One person's answer does not stand for another's, nor one project's for the next. */
function isPutToOthers(before: Report, report: Report): boolean {
  const audienceOf = (one: Report) => one.for.toSorted().join(" ");
  const isOtherProject =
    before.project && report.project && before.project !== report.project;
  return Boolean(isOtherProject) || audienceOf(before) !== audienceOf(report);
}

/** A run's options that only move or go show nothing new, unless the chosen one has gone. */
export function asksOtherwise(known: Finding, report: Report): boolean {
  const before = known.report;
  const { options = [] } = report;
  const choice = known.answer?.choice;
  return (
    report.title !== before.title ||
    report.detail !== before.detail ||
    report.url !== before.url ||
    options.some((option) => !before.options?.includes(option)) ||
    (Boolean(before.posted) &&
      options.length < (before.options?.length ?? 0)) ||
    (choice !== undefined && !options.includes(choice)) ||
    (Boolean(before.posted) && isPutToOthers(before, report)) ||
    // The note on an ordinary finding was no answer to a question.
    (isQuestion(report) && !isQuestion(before))
  );
}

const withoutNumbers = (title: string) => title.replace(/\d+([.,]\d+)*/g, "0");

/**
 * The answers that a finding loses with this report. Undefined if it says nothing new, so that even
 * a press on the earlier words still counts. Counts and details may move with every run, so they do
 * not disturb an ordinary finding, nor bring back a question that was put away unanswered.
 */
export function lapsingAnswers(
  known: Finding,
  { source, report }: Sighting,
): FindingAction[] | undefined {
  const isRetitled =
    withoutNumbers(report.title) !== withoutNumbers(known.report.title);
  if (!isQuestion(report) && !isQuestion(known.report))
    return isRetitled && source !== OWN_SOURCE ? [] : undefined;
  if (isRetitled) return [...FINDING_ACTIONS];
  return asksOtherwise(known, report) ? ["resolve"] : undefined;
}
