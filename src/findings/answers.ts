// Decides when an answer or an undo is out of date, and what to warn a person about the answer that
// theirs replaces.
import { Refusal } from "../refusal.ts";
import { shorten } from "../text/shorten.ts";
import { SECOND } from "../time/duration.ts";
import {
  describeAnswer,
  type Finding,
  type FindingAction,
  type FindingAnswer,
  roundOf,
} from "./finding.ts";
import { isQuestion, isWithdrawn } from "./question.ts";

const DOUBLE_CLICK = 2 * SECOND;

/**
 * Identifies an answer. The time is needed too, because the rounds of a fault that returns start
 * again from 1.
 */
export interface AnswerRef {
  round: number;
  at?: number;
}

/** Describes the new wording, if the finding was reworded after the round `seen`. */
export function rewordingSince(
  { rewordedIn = 1, report }: Finding,
  seen: number,
): string | undefined {
  if (seen >= rewordedIn) return undefined;
  return `its words have changed, and it now reads "${shorten(report.title, 200)}"`;
}

/** What happened after the round `seen`, if it is something that this action must not override. */
function missedSince(
  finding: Finding,
  seen: number,
  action: FindingAction,
  person: string,
): string | undefined {
  const { answer, report } = finding;
  if (seen === roundOf(finding)) return undefined;
  const rewording = rewordingSince(finding, seen);
  if (rewording) return rewording;
  if (!answer)
    return report.severity === "P0"
      ? "it has come back or risen to P0"
      : undefined;
  // A person may replace their own answer from an outdated page, but may not take back one that the
  // page did not show.
  const isQuestionAnswered = isQuestion(report) && answer.action === "resolve";
  const takesBack =
    action !== answer.action && (action === "reopen" || isQuestionAnswered);
  return answer.by.person !== person || takesBack
    ? describeAnswer(answer)
    : undefined;
}

/** Refuses an action that was meant for an earlier version of the finding. */
export function checkCurrent(
  finding: Finding,
  action: FindingAction,
  person: string,
  seen: number | undefined,
): void {
  // A withdrawn question's answer can still be read by its id, so it can still be taken back.
  const takesBack = action === "reopen" && finding.answer?.action === "resolve";
  if (isWithdrawn(finding) && !takesBack) {
    throw new Refusal(
      "conflict",
      "This question is no longer asked: its source has withdrawn it, or has reworded it and asked again. Nothing was changed.",
    );
  }
  const missed =
    seen !== undefined && missedSince(finding, seen, action, person);
  if (missed) {
    throw new Refusal(
      "conflict",
      `Since you saw this finding, ${missed}. Nothing was changed. Look at it again before you answer.`,
    );
  }
}

/** A double press counts as one answer, so that one Undo takes it back. */
export function isRepeated(
  last: FindingAnswer | undefined,
  next: FindingAnswer,
): boolean {
  return (
    last?.by.person === next.by.person &&
    last.action === next.action &&
    last.note === next.note &&
    last.choice === next.choice &&
    // A deferral for 24h ends a moment later on the second press.
    Math.abs((last.until ?? 0) - (next.until ?? 0)) < DOUBLE_CLICK
  );
}

export function warningOf(
  { answer: last, source }: Finding,
  next: FindingAnswer,
  seen: number | undefined,
): string | undefined {
  if (!last) return undefined;
  if (last.takenAt !== undefined && next.action !== "resolve")
    return `${source} has already taken the earlier answer, and may have acted on it: ${describeAnswer(last)}. This changes only what it is told from now on.`;
  if (seen === undefined && last.by.person !== next.by.person)
    return `This replaces a colleague's answer: ${describeAnswer(last)}.`;
  return undefined;
}

/** Why the person cannot take back that answer, if they cannot. */
export function whyNotUndoable(
  finding: Finding,
  person: string,
  { round, at }: AnswerRef,
): string | undefined {
  const { answer, source } = finding;
  const isLatest =
    roundOf(finding) === round &&
    answer?.by.person === person &&
    answer.by.at === at;
  if (!isLatest) {
    const since =
      rewordingSince(finding, round) ??
      (answer ? describeAnswer(answer) : "it has come back to the desk");
    return `Since that answer, ${since}. Nothing was undone.`;
  }
  if (answer.takenAt !== undefined)
    return `${source} has already taken this answer, and may have acted on it. Nothing was undone.`;
  return undefined;
}
