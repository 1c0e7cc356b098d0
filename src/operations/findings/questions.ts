// Decides which id a reported finding is stored under. For a posted question, that is not always
// the id that its key maps to.
import { randomUUID } from "node:crypto";
import {
  type Finding,
  findingId,
  isOnDesk,
  type ReportedFinding,
  statusOf,
} from "../../findings/finding.ts";
import type { FindingInput } from "../../findings/report.ts";
import { asksSomethingNew } from "../../findings/wording.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { findings } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import { DAY } from "../../time/duration.ts";
import type { Context } from "../context.ts";
import { presentFindings } from "./owners.ts";

/** Each question notifies someone, so an agent must not be able to ask without limit. */
const MAX_OPEN_QUESTIONS = 50;
/**
 * A source that only asks questions never reports a whole run, so its settled questions are removed
 * by age.
 */
const LISTED_FOR = 7 * DAY;

function isSettled(finding: Finding, now: number): boolean {
  const status = statusOf(finding, now);
  return status === "resolved" || status === "dropped";
}

const byKeyId = (listed: Finding[]) =>
  new Map(listed.map((one) => [one.keyId ?? one.id, one]));

function withIdOf(reported: ReportedFinding, { id, key, keyId }: Finding) {
  return { ...reported, id, key, keyId };
}

/**
 * A posted question is never reworded, because people are looking at its card and its source waits
 * on its id. New wording under the same key gets a new id, which no old button or waiting request
 * can reach.
 */
function replacing(
  tx: Transaction,
  reported: ReportedFinding,
  earlier: Finding,
  now: number,
): ReportedFinding {
  if (earlier.present)
    tx.emit({ type: "finding.left", at: now, finding: earlier.id });
  const id = findingId(reported.source, randomUUID());
  return { ...reported, id, keyId: reported.id };
}

/**
 * With a key, a question reuses the id of the one with that key if the wording is the same. Without
 * a key, it reuses the id of an identical question that is still unanswered.
 */
async function withQuestionId(
  context: Context,
  tx: Transaction,
  asked: ReportedFinding,
  hasKey: boolean,
): Promise<ReportedFinding> {
  const { source, key, report } = asked;
  const listed = await presentFindings(context, source);
  const now = context.now();
  const earlier = hasKey
    ? (byKeyId(listed).get(asked.id) ?? (await tx.get(findings, asked.id)))
    : undefined;
  if (earlier?.present && !asksSomethingNew(earlier, report))
    return withIdOf(asked, earlier);

  const questions = listed.filter(
    (one) => one.report.posted && one !== earlier,
  );
  const open = questions.filter((one) => !isSettled(one, now));
  const words = JSON.stringify(report);
  const same =
    !hasKey && open.find((one) => JSON.stringify(one.report) === words);
  if (same) return withIdOf(asked, same);

  if (open.filter((one) => isOnDesk(one, now)).length >= MAX_OPEN_QUESTIONS) {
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
  if (!hasKey) return { ...asked, id: findingId(source, randomUUID()) };
  return earlier ? replacing(tx, asked, earlier, now) : asked;
}

/** Marks a question as having a card of its own. `known` has the stored question that it joins, if any. */
export async function identifyQuestion(
  context: Context,
  tx: Transaction,
  asked: ReportedFinding,
  input: FindingInput,
) {
  asked.report.posted = input.for?.length ? "people" : "channel";
  const question = await withQuestionId(context, tx, asked, Boolean(input.key));
  const known = await context.ledger.getMany(findings, [question.id]);
  return { identified: [question], known };
}

/**
 * An ordinary finding's key may be that of an earlier posted question. `known` are the stored
 * findings that have the same keys, including any question that this replaces.
 */
export async function identifyFindings(
  context: Context,
  tx: Transaction,
  reported: ReportedFinding[],
  { source, isLatest }: { source: string; isLatest: boolean },
) {
  const ids = reported.map(({ id }) => id);
  const stored = await context.ledger.getMany(findings, ids);
  // Only a finding that has left can have been replaced by one with another id.
  const mayBeReplaced = stored.some(({ present }) => !present);
  const listed = mayBeReplaced ? await presentFindings(context, source) : [];
  const withSameKey = byKeyId([...stored, ...listed]);

  const identified = reported.map((one) => {
    const earlier = withSameKey.get(one.id);
    if (!earlier) return one;
    const { posted } = earlier.report;
    if (posted && isLatest && asksSomethingNew(earlier, one.report))
      return replacing(tx, one, earlier, context.now());
    // Keep `posted`, so that an existing card is still updated.
    return withIdOf({ ...one, report: { ...one.report, posted } }, earlier);
  });
  return { identified, known: ids.flatMap((id) => withSameKey.get(id) ?? []) };
}
