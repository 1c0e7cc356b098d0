import type { FindingAction } from "../../findings/finding.ts";
import {
  barToAnswer,
  describeAnswer,
  evolveFinding,
  type Finding,
  missedSince,
  roundOf,
} from "../../findings/finding.ts";
import { choiceOf } from "../../findings/question.ts";
import { DEFERRED, findings } from "../../ledger/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import type { Team } from "../../team/team.ts";
import { audienceOf, isManager } from "../../team/team.ts";
import { readUntil } from "../../time/dates.ts";
import { asPerson } from "../access/identify.ts";
import type { Context } from "../context.ts";
import { forEachApart } from "../for-each-apart.ts";

/** A finding is for those it names, and for any manager. */
export function findingFor(team: Team, person: string, found?: Finding) {
  if (!found) {
    throw new Refusal("not_found", "There is no such finding. Check its id.");
  }
  const audience = audienceOf(team, found.report.for);
  if (audience.includes(person) || isManager(team, person)) return found;
  throw new Refusal(
    "forbidden",
    `This finding is not for you. Ask ${audience.join(" or ")}.`,
  );
}

export interface Answered {
  finding: Finding;
  /** Names a colleague's answer that was replaced by someone who may not have seen it. */
  warning?: string;
}

export function answerFinding(
  context: Context,
  actor: Actor,
  id: string,
  action: FindingAction,
  given: { reason?: string; choice?: string; until?: string; round?: number },
): Promise<Answered> {
  return context.ledger.transact(async (tx) => {
    const by = await asPerson(context, actor, tx);
    const { team } = context.config;
    const finding = findingFor(team, by.person, await tx.get(findings, id));
    const zone = team.people.get(by.person)?.timezone ?? "UTC";
    const until = given.until ? readUntil(given.until, zone, by.at) : undefined;
    const bar = barToAnswer(finding, action, until);
    if (bar) throw new Refusal("conflict", bar);

    const missed =
      given.round !== undefined && missedSince(finding, given.round, by.person);
    if (missed) {
      throw new Refusal(
        "conflict",
        `Since you saw this finding, ${missed}. Nothing was changed. Look at it again before you answer.`,
      );
    }

    const choice = action === "resolve" ? choiceOf(finding, given) : undefined;
    const last = finding.answer;
    const isOwn = last?.by.person === by.person;
    // A second press, or one on another copy, must not wipe the note that came with the first.
    const kept = isOwn && last.action === action ? last.note : undefined;
    const answer = { action, by, note: given.reason ?? kept, until, choice };
    const event = {
      type: "finding.answered",
      at: by.at,
      finding: id,
      answer,
      round: roundOf(finding) + 1,
    } as const;
    tx.emit(event);
    const isUnseen = last && !isOwn && given.round === undefined;
    return {
      finding: evolveFinding(finding, event) ?? finding,
      warning: isUnseen
        ? `This replaces a colleague's answer: ${describeAnswer(last)}.`
        : undefined,
    };
  });
}

/** Puts findings whose deferral has ended back among the open ones. */
export async function wakeDeferred(context: Context): Promise<void> {
  const at = context.now();
  await forEachApart(await context.ledger.ids(DEFERRED, at), (id) =>
    context.ledger.transact(async (tx) => {
      const until = (await tx.get(findings, id))?.answer?.until ?? Infinity;
      if (until <= at) tx.emit({ type: "finding.woke", at, finding: id });
    }),
  );
}
