// A question is a finding that is resolved with an answer: one of its options, or a person's own words.
import { Refusal } from "../refusal.ts";
import { sha256 } from "../text/hash.ts";
import { describeAnswer, type Finding } from "./finding.ts";
import type { Report } from "./report.ts";

export function isQuestion({ options, posted }: Report): boolean {
  return Boolean(options || posted);
}

export function isWithdrawn({ report, present }: Finding): boolean {
  return isQuestion(report) && !present;
}

/** Whether it is a question whose source has not read the answer yet. */
export function hasUntakenAnswer({ report, answer }: Finding): boolean {
  return (
    isQuestion(report) &&
    answer?.action === "resolve" &&
    answer.takenAt === undefined
  );
}

/** Identifies an option in a button. An index would point at another option once a run reorders them. */
export function optionKey(option: string): string {
  return sha256(option).slice(0, 12);
}

function optionNamed({ options }: Report, choice: string): string {
  if (!options) {
    throw new Refusal(
      "invalid",
      "This finding has no options. Give your answer as the reason.",
    );
  }
  const wanted = choice.trim().toLowerCase();
  const option = options.find((one) => one.toLowerCase() === wanted);
  if (option) return option;
  const names = options.map((one) => JSON.stringify(one)).join(", ");
  throw new Refusal(
    "invalid",
    `choice must be one of ${names}. For another answer, give it as the reason and leave choice out.`,
  );
}

/** Checks an answer to a question, and returns the chosen option as its source spells it. */
export function choiceOf(
  { report, answer }: Finding,
  { choice, reason }: { choice?: string; reason?: string },
): string | undefined {
  const chosen = choice === undefined ? undefined : optionNamed(report, choice);
  if (!isQuestion(report)) return undefined;
  if (!chosen && !reason) {
    throw new Refusal(
      "invalid",
      "This is a question. Give a choice, or your own answer as the reason. To leave it unanswered, drop it.",
    );
  }
  const isSame =
    answer?.choice === chosen && (chosen || answer?.note === reason);
  if (answer?.action === "resolve" && !isSame) {
    throw new Refusal(
      "conflict",
      `${describeAnswer(answer)}, and whoever asked may have acted on that. Nothing was changed. To answer again, reopen it.`,
    );
  }
  return chosen;
}
