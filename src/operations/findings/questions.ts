import { randomUUID } from "node:crypto";
import {
  type Finding,
  findingId,
  isOnDesk,
  type Sighting,
  statusOf,
} from "../../findings/finding.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { findings, findingsOf } from "../../ledger/views.ts";
import { Refusal } from "../../refusal.ts";
import { DAY } from "../../time/duration.ts";
import type { Context } from "../context.ts";

/** Each is a card that somebody was notified of. */
export const MAX_OPEN_QUESTIONS = 50;
/** No run clears a source that only asks, so its settled questions leave by age. */
const LISTED_FOR = 7 * DAY;

function isSettled(finding: Finding, now: number): boolean {
  const status = statusOf(finding, now);
  return status === "resolved" || status === "dropped";
}

/**
 * Finds the place of a question that is posted at once. With no key of its own, it joins the same
 * question if that is still unanswered, and is otherwise new: an old answer was to an old question.
 */
export async function placeQuestion(
  context: Context,
  tx: Transaction,
  asked: Sighting,
  hasKey: boolean,
): Promise<Sighting> {
  const { ledger } = context;
  const { source, key, report } = asked;
  const all = await ledger.getMany(
    findings,
    await ledger.ids(findingsOf(source)),
  );
  const questions = all.filter((one) => one.report.posted);
  const now = context.now();
  const words = JSON.stringify(report);
  const same = questions.find((one) =>
    hasKey
      ? one.id === asked.id
      : !isSettled(one, now) && JSON.stringify(one.report) === words,
  );
  if (same) return { ...asked, id: same.id, key: same.key };

  if (
    questions.filter((one) => isOnDesk(one, now)).length >= MAX_OPEN_QUESTIONS
  ) {
    throw new Refusal(
      "too_many",
      `${source} is at its limit of ${MAX_OPEN_QUESTIONS} unanswered questions. Wait for answers.`,
    );
  }
  for (const one of questions.filter((one) => isSettled(one, now))) {
    const isOld = (one.answer?.by.at ?? now) + LISTED_FOR <= now;
    if (isOld || one.key === key)
      tx.emit({ type: "finding.left", at: now, finding: one.id });
  }
  return hasKey ? asked : { ...asked, id: findingId(source, randomUUID()) };
}
