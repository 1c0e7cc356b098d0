// The terminal and the API may answer with no round. So the desk remembers, for a while, the round in
// which each person last read a question there.
import type { Item } from "../../desk/item.ts";
import { rewordingSince } from "../../findings/answers.ts";
import type { Finding } from "../../findings/finding.ts";
import { reaching } from "../../ledger/connection.ts";
import { keepFor } from "../../ledger/expiring.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { DAY } from "../../time/duration.ts";
import { asPerson } from "../access/identify.ts";
import type { Context } from "../context.ts";

const REMEMBERED_FOR = DAY;

const keyOf = (person: string, id: string) => `desk:read:${person}:${id}`;

export async function noteWordsRead(
  context: Context,
  actor: Actor,
  items: Item[],
): Promise<void> {
  const questions = items.flatMap((item) =>
    item.type === "finding" && item.isQuestion ? item : [],
  );
  if (questions.length === 0) return;
  const { person } = await asPerson(context, actor);
  const { redis } = context.ledger;
  // The desk must stay readable while Redis takes no writes.
  await Promise.allSettled(
    questions.map(({ id, round }) =>
      keepFor(redis, keyOf(person, id), String(round), REMEMBERED_FOR),
    ),
  );
}

/** Refuses if the question has been reworded since the person last read it. */
export async function checkWordsRead(
  context: Context,
  person: string,
  finding: Finding,
): Promise<void> {
  if (finding.rewordedIn === undefined) return;
  const round = await reaching(
    context.ledger.redis.get(keyOf(person, finding.id)),
  );
  const rewording = round && rewordingSince(finding, Number(round));
  if (!rewording) return;
  throw new Refusal(
    "conflict",
    `Since you read this question, ${rewording}. Nothing was changed. Read it with \`desk show ${finding.id}\`, and answer again.`,
  );
}
