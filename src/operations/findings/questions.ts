import { randomUUID } from "node:crypto";
import {
  type Finding,
  findingId,
  isOnDesk,
  type Sighting,
  statusOf,
} from "../../findings/finding.ts";
import { asksOtherwise } from "../../findings/wording.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { findings, findingsOf } from "../../ledger/views/views.ts";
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

async function listedBy({ ledger }: Context, source: string) {
  return ledger.getMany(findings, await ledger.ids(findingsOf(source)));
}

const byKeyId = (listed: Finding[]) =>
  new Map(listed.map((one) => [one.keyId ?? one.id, one]));

function joining(sighting: Sighting, { id, key, keyId }: Finding): Sighting {
  return { ...sighting, id, key, keyId };
}

/**
 * A posted question is never reworded: its card is in front of people, and its asker waits on its id.
 * So other words under its key get an id of their own, which no press and no wait for the old can reach.
 */
function succeeding(
  tx: Transaction,
  sighting: Sighting,
  earlier: Finding,
  now: number,
): Sighting {
  if (earlier.present)
    tx.emit({ type: "finding.left", at: now, finding: earlier.id });
  const id = findingId(sighting.source, randomUUID());
  return { ...sighting, id, keyId: sighting.id };
}

/**
 * Finds the place of a question that is posted at once. With a key, it joins that key's question if
 * the words are the same. With none, it joins the same question only while that is unanswered.
 */
export async function placeQuestion(
  context: Context,
  tx: Transaction,
  asked: Sighting,
  hasKey: boolean,
): Promise<Sighting> {
  const { source, key, report } = asked;
  const listed = await listedBy(context, source);
  const now = context.now();
  const earlier = hasKey
    ? (byKeyId(listed).get(asked.id) ?? (await tx.get(findings, asked.id)))
    : undefined;
  if (earlier?.present && !asksOtherwise(earlier, report))
    return joining(asked, earlier);

  const questions = listed.filter(
    (one) => one.report.posted && one !== earlier,
  );
  const open = questions.filter((one) => !isSettled(one, now));
  const words = JSON.stringify(report);
  const same =
    !hasKey && open.find((one) => JSON.stringify(one.report) === words);
  if (same) return joining(asked, same);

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
  return earlier ? succeeding(tx, asked, earlier, now) : asked;
}

/** The findings that the keys of these sightings stand for, by the ids that the keys give. */
export async function findingsWithKeys(
  context: Context,
  source: string,
  sightings: Sighting[],
): Promise<Map<string, Finding>> {
  const ids = sightings.map(({ id }) => id);
  const known = await context.ledger.getMany(findings, ids);
  // Only a finding that has left can have a successor.
  const mayHaveSuccessor = known.some(({ present }) => !present);
  const listed = mayHaveSuccessor ? await listedBy(context, source) : [];
  return byKeyId([...known, ...listed]);
}

/** Finds the place of a finding that is not posted at once, whose key may be that of one that was. */
export function placeFinding(
  tx: Transaction,
  sighting: Sighting,
  earlier: Finding | undefined,
  { isLatest, now }: { isLatest: boolean; now: number },
): Sighting {
  if (!earlier) return sighting;
  const { report } = sighting;
  const { posted } = earlier.report;
  if (posted && isLatest && asksOtherwise(earlier, report))
    return succeeding(tx, sighting, earlier, now);
  // A card that has been posted must go on showing the truth.
  return joining({ ...sighting, report: { ...report, posted } }, earlier);
}
