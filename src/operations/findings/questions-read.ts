// An answer from the terminal or the API need not name a round. The round in which the person last
// read the question is used instead.
import type { Item } from "../../desk/item.ts";
import { rewordingSince } from "../../findings/answers.ts";
import type { Finding } from "../../findings/finding.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { asPerson } from "../access/identify.ts";
import { lastRead, noteRead } from "../access/last-read.ts";
import type { Context } from "../context.ts";

export async function recordQuestionsRead(
  context: Context,
  actor: Actor,
  items: Item[],
): Promise<void> {
  const questions = items.flatMap((item) =>
    item.type === "finding" && item.isQuestion ? item : [],
  );
  if (questions.length === 0) return;
  const { person } = await asPerson(context, actor);
  await Promise.all(
    questions.map(({ id, round }) => noteRead(context, person, id, `${round}`)),
  );
}

/** Refuses if the question has been reworded since the person last read it. */
export async function checkNotRewordedSinceRead(
  context: Context,
  person: string,
  finding: Finding,
): Promise<void> {
  if (finding.rewordedIn === undefined) return;
  const round = await lastRead(context, person, finding.id);
  const rewording = round && rewordingSince(finding, Number(round));
  if (!rewording) return;
  throw new Refusal(
    "conflict",
    `Since you read this question, ${rewording}. Nothing was changed. Read it with \`desk show ${finding.id}\`, and answer again.`,
  );
}
