// An answer applies to the wording that the person saw. These functions decide when new wording
// makes it out of date.
import {
  FINDING_ACTIONS,
  type Finding,
  type FindingAction,
  OWN_SOURCE,
  type ReportedFinding,
} from "./finding.ts";
import { isQuestion } from "./question.ts";
import type { Report } from "./report.ts";

/** An answer from one audience or project does not apply to another. */
function hasOtherAudience(before: Report, report: Report): boolean {
  const audienceOf = (one: Report) => one.for.toSorted().join(" ");
  const isOtherProject =
    before.project && report.project && before.project !== report.project;
  return Boolean(isOtherProject) || audienceOf(before) !== audienceOf(report);
}

/**
 * Whether the report asks something new. In a run, reordering or removing options does not count,
 * unless the chosen one is removed.
 */
export function asksSomethingNew(known: Finding, report: Report): boolean {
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
    (Boolean(before.posted) && hasOtherAudience(before, report)) ||
    // A note on an ordinary finding must not become the answer to a question.
    (isQuestion(report) && !isQuestion(before))
  );
}

const withoutNumbers = (title: string) => title.replace(/\d+([.,]\d+)*/g, "0");

/**
 * The kinds of answer that this report cancels. Undefined if it says nothing new, in which case a
 * press on the earlier wording still counts. Numbers and details can change with every run, so they
 * do not count as rewording an ordinary finding, and do not bring back a dropped or deferred
 * question.
 */
export function lapsingAnswers(
  known: Finding,
  { source, report }: ReportedFinding,
): FindingAction[] | undefined {
  const isRetitled =
    withoutNumbers(report.title) !== withoutNumbers(known.report.title);
  if (!isQuestion(report) && !isQuestion(known.report))
    return isRetitled && source !== OWN_SOURCE ? [] : undefined;
  if (isRetitled) return [...FINDING_ACTIONS];
  return asksSomethingNew(known, report) ? ["resolve"] : undefined;
}
