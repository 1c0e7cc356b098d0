import {
  questionCard,
  smallestQuestion,
} from "../../src/cards/desk/question.ts";
import { itemOfFinding } from "../../src/desk/ranking.ts";
import { isOnDesk } from "../../src/findings/finding.ts";
import { findings } from "../../src/ledger/views/views.ts";
import { type Copy, isSameCopy } from "../../src/operations/holds/copies.ts";
import { quietUntil } from "../../src/team/quiet.ts";
import { audienceOf } from "../../src/team/team.ts";
import { DAY } from "../../src/time/duration.ts";
import { LONGEST_WAIT, type Sender } from "./sender.ts";

/** How long to keep trying to correct the card of a question that is over. */
const GIVE_UP_AFTER = 7 * DAY;

/** Makes every copy of a question's card show its state. Gives the time after which to do so again, if any. */
export async function showQuestion(
  sender: Sender,
  id: string,
): Promise<number | undefined> {
  const { context, platform } = sender;
  const { team } = context.config;
  const finding = await context.ledger.get(findings, id);
  if (!finding) return undefined;
  const { report } = finding;
  const now = context.now();
  const isOpen = isOnDesk(finding, now);
  const people = audienceOf(team, report.for).flatMap(
    (name) => team.people.get(name) ?? [],
  );
  const question = { item: itemOfFinding(finding, now), people };
  const unvisited = await sender.copiesOf(id).all();
  const waits: number[] = [];

  async function show(place: Copy, isWanted: boolean) {
    const index = unvisited.findIndex((one) => isSameCopy(one, place));
    const copy = (index >= 0 && unvisited.splice(index, 1)[0]) || place;
    if (!isWanted && !copy.id && !copy.tried) return undefined;
    const failure = await sender.deliver(copy, {
      subject: id,
      message: questionCard(question, platform.fullness),
      smaller: () => smallestQuestion(question),
      isWanted,
      isNeeded: isWanted,
    });
    if (failure && (isOpen || failure.failingFor < GIVE_UP_AFTER))
      waits.push(failure.retryIn);
    return failure;
  }

  const channel =
    report.posted === "channel" &&
    team.channels.get("default")?.[platform.name];
  if (!channel || (await show({ channel }, isOpen))?.isLasting) {
    for (const person of people.filter((one) => one.chatIds[platform.name])) {
      const quietEnds =
        report.severity === "P0" ? undefined : quietUntil(person, now);
      if (quietEnds && isOpen)
        waits.push(Math.min(quietEnds - now, LONGEST_WAIT));
      await show({ person: person.name }, isOpen && !quietEnds);
    }
  }
  for (const copy of [...unvisited]) await show(copy, false);
  return waits.length > 0 ? Math.min(...waits) : undefined;
}
